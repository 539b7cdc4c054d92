//! Why this browser offers no WebGPU, or a slow GPU, and what to do about it.

use leptos::prelude::window;
use rollick_core::Adapter;

pub(super) fn advice() -> String {
    let navigator = window().navigator();
    let has_api = js_sys::Reflect::has(&navigator, &"gpu".into()).unwrap_or(false);
    advise(window().is_secure_context(), has_api, &navigator.user_agent().unwrap_or_default())
}

fn advise(is_secure: bool, has_api: bool, agent: &str) -> String {
    if !is_secure {
        return "Browsers offer it only to secure pages. Open this one over HTTPS, or on localhost.".into();
    }
    let cause = match has_api {
        true => "This browser knows WebGPU, but offers no GPU.",
        false => "This browser has it switched off, or is too old.",
    };
    let is = |name| agent.contains(name);
    let remedy = if is("iPhone") || is("iPad") {
        "Update to iOS or iPadOS 26 or later."
    } else if is("Android") {
        "Use Chrome 121 or later, on Android 12 or later."
    } else if is("Firefox") {
        "Update Firefox. If that does not help, set dom.webgpu.enabled in about:config, and restart it."
    } else if is("Chrome") && is("Linux") {
        "Switch on hardware acceleration in its settings, and both “Unsafe WebGPU Support” and \
         “Vulkan” in chrome://flags."
    } else if is("Chrome") {
        "Update it, and switch on hardware acceleration in its settings. chrome://gpu says what is wrong."
    } else if is("Safari") {
        "Update to Safari 26 on macOS 26 or later, or use Chrome."
    } else {
        "Use a current Chrome, Edge, Firefox or Safari."
    };
    format!("{cause} {remedy}")
}

/// Chrome on Windows gives every page the GPU that it draws with, whatever the page asks for.
pub(super) fn how_to_switch(adapter: &Adapter) -> Option<&'static str> {
    let agent = window().navigator().user_agent().unwrap_or_default();
    (adapter.backend == "webgpu" && may_be_integrated(&adapter.name, &agent)).then_some(
        "On Windows it prefers the integrated one. If this computer has a faster card, enable \
         chrome://flags/#force-high-performance-gpu, or give the browser “High performance” under \
         Windows' Settings, System, Display, Graphics. Then restart the browser.",
    )
}

/// Intel's cards have `hp` in their architecture. AMD's share theirs with its integrated GPUs.
fn may_be_integrated(name: &str, agent: &str) -> bool {
    let name = name.to_lowercase();
    let is_chrome_on_windows = agent.contains("Windows") && agent.contains("Chrome");
    is_chrome_on_windows
        && (name.starts_with("amd") || name.starts_with("intel") && !name.contains("hp"))
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn only_chrome_on_windows_is_told_to_switch_and_not_from_a_known_card() {
        let chrome = "(Windows NT 10.0) Chrome/140.0 Safari/537.36";
        let names = ["intel gen-12lp", "amd rdna-3", "intel gen-12hp", "nvidia ampere"];
        assert_eq!(names.map(|name| may_be_integrated(name, chrome)), [true, true, false, false]);
        for agent in ["(Windows NT 10.0) Firefox/141.0", "(X11; Linux x86_64) Chrome/140.0"] {
            assert!(!may_be_integrated(names[0], agent), "{agent}");
        }
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn each_browser_is_told_its_own_way_out() {
        let agents = [
            ("(X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0", "about:config"),
            ("(X11; Linux x86_64) AppleWebKit/537.36 Chrome/140.0 Safari/537.36", "chrome://flags"),
            ("(Windows NT 10.0) Chrome/140.0 Safari/537.36 Edg/140.0", "chrome://gpu"),
            ("(Linux; Android 10; K) Chrome/140.0 Mobile Safari/537.36", "Android 12"),
            ("(Macintosh; Intel Mac OS X 10_15_7) Version/18.0 Safari/605.1.15", "Safari 26"),
            ("(iPhone; CPU iPhone OS 18_0 like Mac OS X) CriOS/140.0 Safari/604.1", "iOS"),
        ];
        for (agent, remedy) in agents {
            assert!(advise(true, false, agent).contains(remedy), "{agent}");
            assert!(advise(false, false, agent).contains("HTTPS"), "{agent}");
        }
    }
}
