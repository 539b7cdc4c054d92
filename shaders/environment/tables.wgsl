// The tables of an environment with `[tables]`. Every run of a batch has the same. The buffer `tables` begins
// with four words for each: where the rows of training start and their number, and then the same for
// evaluation. A word for each table's number of columns follows those, and then the values, row by row.

// Where the rows that this lane may read start, and their number.
fn readable_rows(table: u32) -> vec2u {
    let at = 4u * (table % MOST_TABLES) + select(2u, 0u, is_training);
    return vec2u(tables[at], tables[at + 1u]);
}

fn table_rows(table: u32) -> u32 {
    return readable_rows(table).y;
}

// After the last row comes the first again. An empty table gives 0.
fn table_value(column: u32, row: u32) -> f32 {
    let table = column / MOST_COLUMNS % MOST_TABLES;
    let rows = readable_rows(table);
    if rows.y == 0u {
        return 0.0;
    }
    let width = tables[4u * MOST_TABLES + table];
    return bitcast<f32>(tables[rows.x + row % rows.y * width + min(column % MOST_COLUMNS, width - 1u)]);
}
