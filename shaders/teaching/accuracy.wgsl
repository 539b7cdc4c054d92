// How many held-out pairs the ensemble orders as their answers do. One invocation owns one run.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u) {
    let run = group.z + args.origin.z;
    if runs[run].status != TRAINING {
        return;
    }
    var counts = vec2f(0.0);
    for (var place = 0u; place < on_hand(run); place++) {
        let verdict = pairs[drawn_pair(run, 0u, place)].x - 0.5;
        var lead = 0.0;
        for (var member = 0u; member < args.networks.y; member++) {
            lead += scratch[lead_at(run, member, place)].x;
        }
        counts += vec2f(f32(verdict != 0.0), f32(verdict * lead > 0.0));
    }
    runs[run].decided = counts.x;
    runs[run].agreed = counts.y;
}
