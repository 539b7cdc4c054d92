// Stands in for `novelty.wgsl` where no term pays for novelty.
#import environment/lane

fn enter_cells(lane: ptr<function, Lane>, terms: Terms) {}

fn with_novelty(run: u32, cells: Terms) -> Terms {
    return cells;
}

fn with_cells(lane: Lane, paid: Terms) -> Terms {
    return paid;
}

fn count_visit(run: u32, lane: Lane) {}
