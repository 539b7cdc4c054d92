//! A line chart, drawn by `js/chart.ts`.

use leptos::html::Div;
use leptos::prelude::*;
use rollick_core::number::compact;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use super::legend::Legend;

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Line {
    pub(crate) label: String,
    /// The name of a CSS variable.
    pub(crate) colour: &'static str,
    pub(crate) emphasised: bool,
    /// In rising order of x.
    pub(crate) points: Vec<[f64; 2]>,
}

/// The lines, under a legend with their values: the latest, or those at the pointer.
#[component]
pub(crate) fn Chart(
    lines: Memo<Vec<Line>>,
    /// The x axis runs from 0 to at least this.
    #[prop(into)]
    span: Signal<f64>,
    /// Where to draw vertical marks.
    #[prop(into)]
    marks: Signal<Vec<f64>>,
    /// The legend reads its values here while the pointer is elsewhere.
    #[prop(optional, into)]
    at: MaybeProp<f64>,
) -> impl IntoView {
    let element = NodeRef::<Div>::new();
    let hovered = RwSignal::new(None);

    // The effect owns the plot, and so drops it with the component.
    Effect::new(move |plot: Option<Option<Plot>>| {
        let element = element.get()?;
        let plot = plot.flatten().unwrap_or_else(|| Plot::new(&element, hovered));
        plot.draw(&lines.read(), span.get(), &marks.read());
        Some(plot)
    });

    let at = Signal::derive(move || hovered.get().or(at.get()));

    view! {
        <Legend lines at />
        <div class="chart" node_ref=element></div>
    }
}

/// The JavaScript chart, with the callbacks that must live as long as it does.
struct Plot {
    widget: Widget,
    _format: Format,
    _on_hover: OnHover,
}

type Format = Closure<dyn Fn(f64) -> String>;
type OnHover = Closure<dyn Fn(Option<f64>)>;

impl Plot {
    fn new(element: &HtmlElement, hovered: RwSignal<Option<f64>>) -> Self {
        let format = Format::new(compact);
        let on_hover = OnHover::new(move |x| hovered.set(x));
        let widget = Widget::new(element, &format, &on_hover);
        Self { widget, _format: format, _on_hover: on_hover }
    }

    fn draw(&self, lines: &[Line], span: f64, marks: &[f64]) {
        let lines = serde_wasm_bindgen::to_value(lines).expect("lines are plain data");
        self.widget.draw(lines, span, marks.to_vec());
    }
}

impl Drop for Plot {
    fn drop(&mut self) {
        self.widget.destroy();
    }
}

#[wasm_bindgen(js_namespace = widgets)]
extern "C" {
    #[wasm_bindgen(js_name = Chart)]
    type Widget;

    #[wasm_bindgen(constructor, js_class = Chart)]
    fn new(element: &HtmlElement, format: &Format, on_hover: &OnHover) -> Widget;

    #[wasm_bindgen(method, js_class = Chart)]
    fn draw(this: &Widget, lines: JsValue, span: f64, marks: Vec<f64>);

    #[wasm_bindgen(method, js_class = Chart)]
    fn destroy(this: &Widget);
}
