// What a stored step must also hold, so that its episode can be played again.
#import generated/goal

fn keep_for_hindsight(at: u32, lane: Lane) {
    replay[at].key = lane.key;
    replay[at].t = lane.t;
    replay[at].achieved = achieved_goal(lane.state, lane.params);
}
