//! Generates the WGSL that holds actions back until they take effect.

use rollick_core::Plan;

use crate::runtime::wgsl::{emit, unpacked};

/// Defines `keep_delay`, which notes an episode's delay if that is drawn, and `delayed`.
///
/// The actions that wait are a queue in a lane's memory, with the oldest first. It is as long as the longest
/// delay, and a delay that is drawn follows it.
pub(super) fn delay(plan: &Plan) -> String {
    let (delay, width) = (plan.experiment.env.action_delay, plan.environment.action_width());
    let queue = plan.program.slots..plan.program.slots + plan.waiting_numbers();
    let drawn = format!("(*memory)[{}]", queue.end);
    let mut code =
        String::from("fn keep_delay(run: u32, key: vec4u, memory: ptr<function, Memory>) {\n");
    if delay.is_drawn() {
        emit!(code, "    {drawn} = draw_delay(run, key);");
    }
    code += "}\nfn delayed(chosen: Controls, is_first: bool, memory: ptr<function, Memory>) -> Controls {\n";
    code += "    var due = chosen;\n";
    for (place, slot) in queue.clone().enumerate() {
        let (due, age) = (unpacked("due", place % width), (queue.len() - place).div_ceil(width));
        let is_due = match delay.is_drawn() {
            true => format!("!is_first && {drawn} == {age}.0"),
            false if place < width => "!is_first".into(),
            false => break,
        };
        emit!(code, "    {due} = select({due}, (*memory)[{slot}], {is_due});");
    }
    for (place, slot) in queue.clone().enumerate() {
        let chosen = unpacked("chosen", place % width);
        let next = match queue.contains(&(slot + width)) {
            true => format!("select((*memory)[{}], {chosen}, is_first)", slot + width),
            false => chosen,
        };
        emit!(code, "    (*memory)[{slot}] = {next};");
    }
    code + "    return due;\n}\n"
}
