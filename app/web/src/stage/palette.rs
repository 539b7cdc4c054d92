//! The colours of the stage. `style/theme.css` picks them.

use leptos::prelude::window;
use rollick_core::scene::Role;
use web_sys::Element;

pub(super) struct Palette {
    roles: [String; Role::ALL.len()],
    /// For the agents that are not highlighted.
    pub(super) crowd: String,
}

impl Palette {
    /// The colours that apply to the element now.
    pub(super) fn of(element: &Element) -> Self {
        let style = window().get_computed_style(element).ok().flatten();
        let colour = |variable: &str| {
            let value = style.as_ref().and_then(|style| style.get_property_value(variable).ok());
            value.unwrap_or_default()
        };
        Self {
            roles: Role::ALL.map(|role| colour(&format!("--role-{role:?}").to_lowercase())),
            crowd: colour("--crowd"),
        }
    }

    pub(super) fn role(&self, role: Role) -> &str {
        &self.roles[role as usize]
    }
}
