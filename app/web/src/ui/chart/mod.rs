//! A line chart, drawn by `js/chart.ts`.

mod figure;
mod legend;
mod line;

use js_sys::Float64Array;
use leptos::html::Div;
use leptos::prelude::*;
use rollick_core::figure::{Curves, Extent, Figure, Panel};
use rollick_core::number::compact;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use self::figure::extents;
use self::legend::Legend;
pub(crate) use self::line::{Line, Style};
use super::download::download;

/// The part of the x axis that is shown, if not all of it.
pub(crate) type Zoom = RwSignal<Option<[f64; 2]>>;

/// The lines, under a legend with their values: the latest, or those at the pointer.
#[component]
pub(crate) fn Chart(
    #[prop(into)] name: String,
    lines: Memo<Vec<Line>>,
    /// The x axis runs from 0 to at least this.
    #[prop(optional, into)]
    span: Signal<f64>,
    /// Where to draw vertical marks.
    #[prop(optional, into)]
    marks: Signal<Vec<f64>>,
    /// A playhead. The legend reads its values there while the pointer is elsewhere.
    #[prop(optional, into)]
    at: MaybeProp<f64>,
    /// Charts that share it zoom together.
    #[prop(optional)]
    zoom: Zoom,
    /// The title of its downloaded figure, if that is not its name.
    #[prop(optional, into)]
    title: MaybeProp<String>,
    /// What the x axis counts, if not steps.
    #[prop(optional, into)]
    unit: MaybeProp<&'static str>,
) -> impl IntoView {
    let element = NodeRef::<Div>::new();
    let hovered = RwSignal::new(None);
    let plot = RwSignal::new_local(None);

    Effect::new(move || plot.set(element.get().map(|element| Plot::new(&element, hovered, zoom))));
    Effect::new(move || {
        if let Some(plot) = &*plot.read() {
            plot.draw(&lines.read(), span.get(), marks.get(), zoom.get());
        }
    });
    Effect::new(move || {
        if let Some(plot) = &*plot.read() {
            plot.widget.set_playhead(at.get());
        }
    });

    let label = format!("Chart of {name}. Arrow keys read values; plus and minus zoom.");
    let control = format!("the chart of {name}");
    let figure = Callback::new(move |()| {
        let mut title = title.get().unwrap_or_else(|| name.trim_start_matches("the ").into());
        title.get_mut(..1).map(str::make_ascii_uppercase);
        let panel = Panel {
            title: title.clone(),
            unit: unit.get().unwrap_or("steps").into(),
            lines: lines.read().iter().map(Line::in_figure).collect(),
            marks: marks.get(),
            span: span.get(),
            zoom: zoom.get(),
        };
        (Figure::Curves(Curves { panels: vec![panel], ..Curves::default() }), title)
    });

    view! {
        <Legend lines hovered at control=download(&control, figure) />
        <div class="chart" role="application" tabindex="0" aria-label=label node_ref=element></div>
    }
}

/// The JavaScript chart, with the callbacks that must live as long as it does.
struct Plot {
    widget: Widget,
    _callbacks: (Format, OnHover, OnZoom),
}

type Format = Closure<dyn Fn(f64) -> String>;
type OnHover = Closure<dyn Fn(Option<f64>)>;
type OnZoom = Closure<dyn Fn(Option<f64>, Option<f64>)>;

impl Plot {
    fn new(element: &HtmlElement, hovered: RwSignal<Option<f64>>, zoom: Zoom) -> Self {
        let format = Format::new(compact);
        let on_hover = OnHover::new(move |x| hovered.set(x));
        let on_zoom =
            OnZoom::new(move |from: Option<f64>, to| zoom.set(from.zip(to).map(Into::into)));
        let widget = Widget::new(element, &format, &on_hover, &on_zoom);
        Self { widget, _callbacks: (format, on_hover, on_zoom) }
    }

    fn draw(&self, lines: &[Line], span: f64, marks: Vec<f64>, zoom: Option<[f64; 2]>) {
        let styles: Vec<_> = lines.iter().map(|line| &line.style).collect();
        let styles = serde_wasm_bindgen::to_value(&styles).expect("styles are plain data");
        let packed = |line: &Line| {
            let numbers = line.points.iter().flat_map(|(x, y)| [*x, y.mean, y.low, y.high]);
            Float64Array::from(numbers.collect::<Vec<_>>().as_slice())
        };
        let points = lines.iter().map(packed).collect();
        let (mut floors, mut note) = (vec![f64::NAN; 2], String::new());
        for (side, extent) in extents(lines, zoom).into_iter().enumerate() {
            if let Some(Extent { low, clipped: Some(lowest), .. }) = extent {
                floors[side] = low;
                note += &format!(
                    "▼ Untrained: down to {}{} ",
                    compact(lowest),
                    ["", " (right axis)"][side]
                );
            }
        }
        self.widget.clip(floors, &note);
        self.widget.draw(styles, points, span, marks, zoom.map(Vec::from));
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
    fn new(element: &HtmlElement, format: &Format, on_hover: &OnHover, on_zoom: &OnZoom) -> Widget;

    #[wasm_bindgen(method, js_class = Chart)]
    fn draw(
        this: &Widget,
        styles: JsValue,
        points: Vec<Float64Array>,
        span: f64,
        marks: Vec<f64>,
        zoom: Option<Vec<f64>>,
    );

    #[wasm_bindgen(method, js_class = Chart)]
    fn clip(this: &Widget, floors: Vec<f64>, note: &str);

    #[wasm_bindgen(method, js_class = Chart, js_name = setPlayhead)]
    fn set_playhead(this: &Widget, x: Option<f64>);

    #[wasm_bindgen(method, js_class = Chart)]
    fn destroy(this: &Widget);
}
