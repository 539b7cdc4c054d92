//! What the inspection lets through, and what it refuses.

use rollick_core::environment::Source;
use rollick_core::{Environment, Error};
use rollick_inspect::inspect;

const TOML: &str = "interface = 1\nversion = 1\nname = 'Test'\nsummary = ''\nstep_seconds = 1
view = { low = [0, 0], high = [1, 1] }
state.x = { doc = '', range = [0, 3] }
observation.x = { doc = '' }
choices = { stay.doc = '', go.doc = '' }
defaults = { reward.x.expr = 'x', score.expr = 'x' }\n";

/// `top` is its first line, and `body` its fourth, in `step`.
fn wgsl(top: &str, body: &str) -> String {
    format!(
        "{top}
fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {{
    var x = s.x;
    {body}
    return Outcome(State(x), false);
}}
fn reset(p: Params, rng: ptr<function, Rng>) -> State {{ return State(); }}
fn observe(s: State, p: Params) -> Observation {{ return Observation(s.x); }}
fn measure(s: State, p: Params) -> Signals {{ return Signals(); }}
fn draw_world(p: Params) {{}}
fn draw_agent(s: State, p: Params, focus: bool) {{}}"
    )
}

#[track_caller]
fn work(top: &str, body: &str) -> f64 {
    inspect(&Source::new(TOML, &wgsl(top, body)).unwrap())
        .unwrap_or_else(|error| panic!("{error}"))
        .work
        .step
}

#[track_caller]
fn assert_refuses(toml: &str, wgsl: &str, place: &str, phrase: &str) -> Error {
    let error = Source::new(toml, wgsl).and_then(|source| inspect(&source)).expect_err(wgsl);
    let report = error.to_string();
    assert!(
        report.contains(place) && report.contains(phrase),
        "{place} and `{phrase}` are not in:\n{report}"
    );
    error
}

/// `count` declarations, each of which names the one before as `PREVIOUS`.
fn chain(first: &str, next: &str, count: usize) -> String {
    let link = |n: usize| {
        next.replace("NEXT", &format!("n{n}")).replace("PREVIOUS", &format!("n{}", n - 1))
    };
    first.to_owned() + &(1..=count).map(link).collect::<String>()
}

#[test]
fn every_built_in_environment_passes_and_knows_its_work() {
    inspect(&Source::template()).unwrap_or_else(|error| panic!("{error}"));
    let mut stale = Vec::new();
    for environment in Environment::all() {
        let found = inspect(&environment.source)
            .unwrap_or_else(|error| panic!("{}: {error}", environment.id))
            .work
            .step;
        if !(0.25..4.0).contains(&(found.max(500.0) / environment.work().step.max(500.0))) {
            stale.push(format!("{} needs `work = {found:.0}`", environment.id));
        }
    }
    assert!(stale.is_empty(), "{stale:#?}");
}

#[test]
fn loops_with_constant_bounds_pass_and_count_their_turns() {
    let once = work("", "x += sine(x);") - work("", "");
    for header in [
        "var i = 0u; i < 100u; i++",
        "var i = 1; i <= 100; i += 1",
        "var i = 99; i >= 0; i--",
        "var i = 100u; i > 0u; i--",
        "var i = -1.0; i < 1.0; i += 0.02",
        "var i = 0u; i < rolled(TURNS); i++",
        "var i = u32(x); i < 2u * (TURNS / 2u); i++",
    ] {
        let turns =
            work("const TURNS = 100u;", &format!("for ({header}) {{ x += sine(x); }}")) / once;
        assert!((100.0..130.0).contains(&turns), "{header}: {turns}");
    }
    work(
        "",
        "for (var i = 0u; i < 4u; i++) { for (var j = i + 1u; j < 4u; j++) { if x > 1.0 { continue; } break; } }",
    );
}

#[test]
fn a_loop_that_might_not_end_is_refused_at_its_line() {
    for body in [
        "loop {}",
        "while x < 1.0 {}",
        "for (;;) {}",
        "for (var i = 0u; i < u32(x); i++) {}",
        "for (var i = 0u; i < 4u;) {}",
        "for (var i = 0u; i != 5u; i += 2u) {}",
        "for (var i = 0u; i < 4u; i += 0u) {}",
        "for (var i = 0; i < 4; i--) {}",
        "for (var i = 3u; i >= 0u; i--) {}",
        "for (var i = 3u; i > 0u; i -= 2u) {}",
        "for (var i = 4294967290u; i <= 4294967295u; i++) {}",
        "for (var i = 999999.0; i < 1000000.0; i += 0.001) {}",
        "for (var i = i32(x); i < 4; i++) {}",
        "var i = i32(x); for (; i < 4; i++) {}",
        "for (var i = 0u; i < 4u; i++) { i = 0u; }",
        "for (var i = 0u; i < 4u; i++) { let q = &i; *q = 0u; }",
        "for (var i = 0u; i < 4u; i++) { clear(&i); }",
        "var j = 0u; for (var i = 0u; i < 4u; j++) {}",
        "var i = 0u; let first = i; for (; first < 4u; i++) {}",
        "var i = 0u; let first = i; for (; i < 4u; i = first + 1u) {}",
        "for (var i = 0u; i < 4u || x > 0.0; i++) {}",
        "for (var i = 0u; i < rolled(u32(x)); i++) {}",
    ] {
        let source = wgsl("fn clear(i: ptr<function, u32>) { *i = 0u; }", body);
        assert_refuses(TOML, &source, "env.wgsl:4:", "a loop needs constant bounds");
    }
    let own_rolled = wgsl(
        "fn rolled(n: u32) -> u32 { return n << 28u; }",
        "for (var i = 0u; i < rolled(4u); i++) {}",
    );
    assert_refuses(TOML, &own_rolled, "env.wgsl:4:", "constant bounds");
}

#[test]
fn what_would_hang_a_gpu_or_a_compiler_is_refused() {
    let nested =
        "for (var i = 0u; i < 1000u; i++) { for (var j = 0u; j < 1000u; j++) { x += 1.0; } }";
    let calls = chain(
        "fn n0(x: f32) -> f32 { return x; }",
        "fn NEXT(x: f32) -> f32 { return PREVIOUS(PREVIOUS(x)); }",
        15,
    );
    let unrolled = "for (var i = 0u; i < 32u; i++) { for (var j = 0u; j < 32u; j++) { x += rotate(vec2f(x), x).x; } }";
    let arrays = "var b = array<vec4f, 1024>(); var c = b; var d = b; x = c[u32(x)].x;";
    let doubled = chain("const n0 = 1.0;", "const NEXT = array(PREVIOUS, PREVIOUS);", 26);
    let structs = chain("struct n0 { a: f32 }", "struct NEXT { a: PREVIOUS, b: PREVIOUS }", 26);
    for (top, body, phrase) in [
        ("", nested, "operations at worst"),
        ("", "for (var i = 0u; i < 10001u; i++) {}", "turns of loops"),
        (&calls, "x = n15(x);", "operations once inlined"),
        ("", unrolled, "operations once inlined"),
        ("", arrays, "bytes of variables"),
        (
            "",
            &chain("", "let NEXT = array<f32, 1024>(); x += NEXT[u32(x)];", 9),
            "bytes of variables",
        ),
        ("", &chain("let n0 = x;", "let NEXT = array(PREVIOUS);", 17), "within one another"),
        ("", &format!("x = vec2f(x){}.x;", ".xy".repeat(10_000)), "nested"),
        ("", &format!("{}{}", "const ".repeat(990), "a,".repeat(28_000)), "written out"),
        ("alias Large = array<array<f32, 1024>, 1024>;", "", "32 KB"),
        ("", "x = array<f32, 200000000>()[1];", "array's length"),
        ("const N = 1 << 27;", "x = array<f32, N>()[1];", "array's length"),
        (
            "",
            "x = f32(all(vec3(array<f32, 1 << 27>()[0] > 1.0, x > 0.0, 4 > 3)));",
            "array's length",
        ),
        (&doubled, "", "written out"),
        (&structs, "", "written out"),
        ("", &format!("x = {}x{};", "(".repeat(5_000), ")".repeat(5_000)), "nested"),
        ("", &format!("x = x{};", "+x".repeat(20_000)), "nested"),
        ("", &format!("if x > 0.0 {{}}{}", " else if x > 0.0 {}".repeat(2_000)), "nested"),
        (&chain("fn n0() {}", "fn NEXT() { PREVIOUS(); }", 2_000), "", "declarations"),
    ] {
        assert_refuses(TOML, &wgsl(top, body), "env.wgsl:", phrase);
    }
    assert_refuses(TOML, &wgsl(&" ".repeat(64 << 10), ""), "", "64 KB");
}

#[test]
fn nothing_of_the_engine_can_be_reached() {
    for (top, body, line, phrase) in [
        ("@group(0) @binding(3) var<storage> stolen: array<f32>;", "", 1, "no attributes"),
        ("@compute @workgroup_size(1) fn main() {}", "", 1, "no attributes"),
        ("var<private> kept: f32;", "", 1, "outlast a reset"),
        ("override n: u32;", "", 1, "unexpected `override`"),
        ("enable f16;", "", 1, "unexpected `enable`"),
        ("struct State { y: f32 }", "", 1, "Rollick declares `State`"),
        ("/* /* */", "", 1, "no end"),
        ("", "x = weights[0].x;", 4, "weights"),
        ("", "runs[0].status = 1u;", 4, "runs"),
        ("", "settings[0] = settings[0];", 4, "engine's"),
        ("", "x = f32(args.zero);", 4, "engine's"),
        ("", "x = f32(hash(vec4u()).x);", 4, "engine's"),
        ("", "workgroupBarrier();", 4, "cannot do this"),
        ("", "circle(vec2f(), 1.0, BODY);", 2, "draws a shape"),
    ] {
        assert_refuses(TOML, &wgsl(top, body), &format!("env.wgsl:{line}:"), phrase);
    }
}

#[test]
fn an_environment_may_use_any_name_of_the_engine() {
    let top = "const PI = 3.0; const own_PI = 4.0; struct Lane { PI: f32, weights: f32 } \
               fn hash(l: Lane) -> f32 { return l.PI + l.weights; } fn main() {} // é \u{2028} @";
    work(top, "x = hash(Lane(PI, own_PI));");
}

#[test]
fn long_flat_code_is_not_taken_for_deep_code() {
    work(
        "",
        &format!("if x > 0.0 {{}}{}", " else if s.x > -2.0 && s.x < 2.5 { x = 1.0; }".repeat(40)),
    );
    work(
        "struct Ball { radius: f32 } const BALL = Ball(0.1); const radius = BALL.radius;",
        &format!("x = radius{};", " + s.x * s.x".repeat(40)),
    );
}

#[test]
fn common_slips_are_told_in_plain_words() {
    for (top, body, place, phrase) in [
        ("const SPOT = 0.15", "", ":1:", "add `;`"),
        ("", "x = x > 0.0 ? 1.0 : 0.0;", ":4:", "`select("),
        ("", "let i = 1; x = x * i;", ":4:", "`i32` to `f32`"),
        ("", "x = (vec2f(x) + vec3f(x)).x;", ":4:", "do not mix"),
        ("const SPOT = 1.0;", "x = SPTO;", ":4:", "did you mean `SPOT`?"),
        // naga places this one at its function.
        ("", "if x {}", ":2:", "must be a `bool`"),
        ("fn f() -> f32 {}", "", ":1:", "`return`"),
        ("", "s.x = 1.0;", ":4:", "`var next = s;`"),
        ("", "x = step(0.5, x);", "env.wgsl", "hides WGSL's own"),
        ("", "x = slow_down_rate;", ":4:", "identifier: `slow_down_rate`"),
    ] {
        assert_refuses(TOML, &wgsl(top, body), place, phrase);
    }
}

#[test]
fn errors_have_the_users_own_lines_and_names() {
    let top = "fn twice(x: f32) -> f32 { return 2.0 * x; } /* é */";
    let error =
        assert_refuses(TOML, &wgsl(top, "x = twice(twice(speed));"), "env.wgsl:4:", "`speed`");
    let place = error.place.as_ref().unwrap();
    assert_eq!(&place.text[place.span.clone()], "speed");
    let error = assert_refuses(TOML, &wgsl(top, "x = twice(x, x);"), "env.wgsl:4:", "argument");
    assert!(!error.to_string().contains("own_"));

    let plain = wgsl("", "");
    assert_refuses(
        TOML,
        &plain.replace("fn observe", "fn observed"),
        "env.wgsl:8:4",
        "no function `observe`",
    );
    assert_refuses(
        TOML,
        &plain.replace("fn draw_world(p: Params)", "fn draw_world()"),
        "env.wgsl:10:",
        "draw_world(p: Params)",
    );
    assert_refuses(
        &format!("{TOML}state.target.doc = ''"),
        &plain,
        "env.toml:11:",
        "reserved word",
    );
    assert_refuses(
        &TOML.replace("x.expr = 'x'", "x.expr = 'y'"),
        &plain,
        "env.toml:10:",
        "unknown name `y`",
    );
}

#[test]
fn a_finite_environment_takes_only_the_chances_that_it_declares() {
    let (toml, draw) = (format!("{TOML}finite.draws = 1"), "x = f32(choose(rng, vec4f(0.25)));");
    assert!(inspect(&Source::new(&toml, &wgsl("", draw)).unwrap()).is_ok());
    assert_refuses(&toml, &wgsl("", &draw.repeat(2)), "env.wgsl:2:", "`finite.draws` is 1");
    assert_refuses(
        &toml,
        &wgsl("", "x = floor(random(rng));"),
        "env.wgsl:2:",
        "only through `choose`",
    );
}

#[test]
fn a_function_that_safari_refuses_passes_with_the_cause() {
    let cause = |length: u32| {
        let top = format!("fn wide() -> f32 {{ var a: array<vec4f, {length}>; return a[0].x; }}");
        inspect(&Source::new(TOML, &wgsl(&top, "x += wide();")).unwrap()).unwrap().unportable
    };
    assert_eq!(cause(512), None);
    let report = cause(513).unwrap().to_string();
    let message = "`wide` has 8,208 bytes of variables, and Safari allows a function 8,192";
    assert!(report.contains(message) && report.contains("env.wgsl:1:4"), "{report}");
}

#[test]
fn a_fault_that_the_compiler_gives_no_place_is_shown_where_it_is() {
    assert_refuses(TOML, &wgsl("", "x = dpdx(x);"), "env.wgsl:4:9", "`dpdx` works only");
    assert_refuses(TOML, &wgsl("", "x = fwidthFine(x);"), "env.wgsl:4:9", "`fwidthFine`");
    assert_refuses(TOML, &wgsl("", "discard;"), "env.wgsl:4:5", "`discard` works only");
    let lacking = without(&["reset"]);
    assert_refuses(TOML, &lacking, "env.wgsl:10:", "add `fn reset(p: Params,");
}

fn without(functions: &[&str]) -> String {
    let is_gone =
        |line: &str| functions.iter().any(|name| line.starts_with(&format!("fn {name}(")));
    Vec::from_iter(wgsl("", "").lines().filter(|line| !is_gone(line))).join("\n")
}

#[test]
fn a_function_is_needed_only_if_the_engine_cannot_stand_in_for_it() {
    let bare = without(&["observe", "measure", "draw_world", "draw_agent"]);
    assert!(inspect(&Source::new(TOML, &bare).unwrap()).is_ok());
    for (line, function) in [
        ("observation.y = {}", "observe"),
        ("signals.y = {}", "measure"),
        ("action_mask = true", "allowed"),
    ] {
        assert_refuses(
            &format!("{TOML}{line}"),
            &bare,
            "env.wgsl:7:",
            &format!("add `fn {function}("),
        );
    }
    let misspelt = wgsl("", "").replace("draw_agent", "draw_agnet");
    assert_refuses(TOML, &misspelt, "env.wgsl:11:4", "rename this, or add `fn draw_agent(");
}

#[test]
fn allowed_is_the_engines_only_where_a_mask_is_declared() {
    let (masked, own) =
        (format!("{TOML}action_mask = true"), "fn allowed(x: f32) -> f32 { return x; }");
    assert!(work(own, "x = allowed(x);") > 0.0);
    assert_refuses(&masked, &wgsl(own, ""), "env.wgsl:1:4", "`allowed` has the wrong signature");
    let long = "fn allowed(s: State, choice: Action, p: Params) -> bool { var sum = 0.0; \
        for (var i = 0u; i < 6000u; i++) { sum += s.x; } return sum > 1.0; }";
    assert_refuses(&masked, &wgsl(long, ""), "env.wgsl:1:4", "12,002 turns of loops");
}
