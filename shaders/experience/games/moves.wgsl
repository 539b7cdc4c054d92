// Paying for a move of a game. `at_once.wgsl` and `in_turns.wgsl` build a step of that, as `environment/alone.wgsl` does.
#import generated/players

// What expressions read of each agent, counted from the one that is paid.
struct Agent {
    signals: Signals,
    action: Controls,
    moved: bool,
    seat: u32,
}

struct Company {
    agents: array<Agent, AGENTS>,
    sharing: f32,
}

// The actions of one move, within their bounds and counted from the lane's seat. `movers` has a bit for each that was taken.
struct Move {
    actions: array<Controls, AGENTS>,
    movers: u32,
}

fn company_of(run: u32, lane: Lane, state: State, made: Move) -> Company {
    var actions = made.actions;
    var company = Company();
    for (var offset = 0u; offset < AGENTS; offset++) {
        let seat = seat_beside(lane.seat, offset);
        company.agents[offset] = Agent(measure(state, seat, lane.params), actions[offset], has_choice(made.movers, offset), seat);
    }
    company.sharing = settings[run].sharing;
    return company;
}

fn first_company(run: u32, lane: Lane) -> Company {
    return company_of(run, lane, lane.state, Move());
}

// `t` counts the lane's own moves. Only the move that `ends_step` is discounted, or can meet the time limit.
fn pay_move(run: u32, lane: ptr<function, Lane>, made: Move, raw_action: Controls, outcome: Outcome, t: u32, ends_step: bool) -> Feedback {
    let company = company_of(run, *lane, outcome.state, made);
    let gamma = select(1.0, settings[run].gamma, ends_step);
    let truncated = ends_step && is_out_of_time(run, *lane, t);
    let own = company.agents[0];
    let moment = Moment(outcome.state, own.signals, (*lane).params, own.action, raw_action, f32(t), gamma, outcome.terminated, truncated, false, 0.0, company);
    let others_fault = (*lane).fault;
    var feedback = settle(run, lane, moment, t, (*lane).memory);
    feedback.fault = first_fault(others_fault, feedback.fault);
    (*lane).fault = feedback.fault;
    (*lane).phase = select((*lane).phase, FAULTED, feedback.fault != 0u);
    (*lane).moves++;
    return feedback;
}
