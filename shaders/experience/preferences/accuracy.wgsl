// How many held-out pairs the ensemble orders as their answers do. One invocation owns one run.
#import experience/preferences/sampled_pairs
#reads settings pairs leads
#writes runs

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    var counts = vec2f(0.0);
    for (var place = 0u; place < on_hand(run); place++) {
        let verdict = pairs[drawn_pair(run, 0u, place)].label - 0.5;
        var lead = 0.0;
        for (var member = 0u; member < ENSEMBLE; member++) {
            lead += leads[lead_at(run, member, place)].total;
        }
        counts += vec2f(f32(verdict != 0.0), f32(verdict * lead > 0.0));
    }
    runs[run].decided = counts.x;
    runs[run].agreed = counts.y;
}
