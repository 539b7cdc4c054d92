import uPlot from "uplot";

/** Mirrors `Style` in src/ui/chart/line.rs. */
interface Style {
  label: string;
  /** The name of a CSS variable. */
  colour: string;
  emphasised: boolean;
  dashed: boolean;
  apart: boolean;
}

type Format = (value: number) => string;
/** Gets nothing for the whole axis. */
type OnZoom = (from?: number, to?: number) => void;

/** A point is x, then the line's y, then the low and the high edge of its band. */
const POINT_LENGTH = 4;
/** In pixels. */
const KEY_STEP = 8;
const SHORTEST_DRAG = 6;

/** Lines with bands over a shared x axis. It fills its element, and follows the colour scheme. */
export class Chart {
  readonly #element: HTMLElement;
  #format: Format;
  readonly #onZoom: OnZoom;
  readonly #plot: uPlot;
  readonly #playhead = Object.assign(document.createElement("div"), { className: "playhead" });
  readonly #clipped = Object.assign(document.createElement("div"), { className: "chart-clipped" });
  readonly #resizes: ResizeObserver;
  readonly #listeners = new AbortController();
  #look = "";
  #hasRightAxis = false;
  #end = 1;
  #playheadAt?: number;
  #shown: [number, number] = [0, 1];
  #marks: Float64Array = new Float64Array();
  #floors: Float64Array = new Float64Array();

  /** `onHover` gets the x under the pointer, or nothing once the pointer has left. */
  constructor(element: HTMLElement, format: Format, onHover: (x?: number) => void, onZoom: OnZoom) {
    this.#element = element;
    this.#format = format;
    this.#onZoom = onZoom;
    const reportHover = ({ cursor, data }: uPlot) => {
      if (this.#listeners.signal.aborted) return;
      onHover(cursor.idx == null ? undefined : data[0][cursor.idx]);
    };
    // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- uPlot has its enums only as types.
    const rightAxis: uPlot.Axis = { scale: "apart", side: 1, grid: { show: false } };
    const options: uPlot.Options = {
      ...this.#size(),
      padding: [8, 14, 0, 0],
      legend: { show: false },
      cursor: {
        y: false,
        points: { size: dotSize, width: 0 },
        drag: { setScale: false, dist: SHORTEST_DRAG },
      },
      scales: {
        x: { time: false, range: () => this.#shown },
        y: { range: (_, low, high) => paddedRange(this.#floors[0], low, high) },
        apart: {
          range: (_, low, high) =>
            this.#hasRightAxis ? paddedRange(this.#floors[1], low, high) : [null, null],
        },
      },
      axes: [
        { ...this.#axis(), size: 24, space: 64, grid: { show: false } },
        { ...this.#axis(), size: 46, space: 26 },
        { ...this.#axis(), size: 40, space: 26, ...rightAxis },
      ],
      series: [{}],
      hooks: { setCursor: [reportHover], setSelect: [this.#select], draw: [this.#drawMarks] },
    };
    this.#plot = new uPlot(options, [[]], element);
    this.#plot.over.append(this.#playhead, this.#clipped);
    this.#resizes = new ResizeObserver(() => {
      this.#plot.setSize(this.#size());
    });
    this.#resizes.observe(element);

    const { signal } = this.#listeners;
    const listen = (target: EventTarget, type: string, act: () => void) => {
      target.addEventListener(type, act, { signal });
    };
    listen(matchMedia("(prefers-color-scheme: dark)"), "change", () => {
      this.#plot.redraw(false);
    });
    listen(element, "dblclick", () => {
      onZoom();
    });
    listen(element, "blur", () => {
      this.#plot.setCursor({ left: -10, top: -10 });
    });
    element.addEventListener("keydown", this.#press, { signal });
  }

  /** From the next drawing, the left and the right axis ignore values below a floor that is not NaN. */
  clip(floors: Float64Array, note: string): void {
    this.#floors = floors;
    this.#clipped.textContent = note;
  }

  /** The whole x axis runs from 0 to at least `span`, with a vertical line at each of `marks`. */
  draw(
    styles: Style[],
    points: Float64Array[],
    span: number,
    marks: Float64Array,
    zoom?: Float64Array,
  ): void {
    // uPlot draws its last series on top, and that must be the first line.
    styles.reverse();
    const tables = points.map(columns).reverse();
    // A line of one point would be invisible.
    const dotted = tables.map(([x]) => x.length === 1);
    const look = JSON.stringify([styles, dotted]);
    if (look !== this.#look) this.#restyle(styles, dotted);
    this.#look = look;
    this.#marks = marks;

    const data: uPlot.AlignedData = tables.length > 0 ? uPlot.join(tables) : [[]];
    const end = Math.max(span, data[0].at(-1) ?? 1);
    this.#end = end;
    this.#shown = [zoom?.[0] ?? 0, zoom?.[1] ?? end];
    this.#plot.setData(data);
    this.setPlayhead(this.#playheadAt);
  }

  setPlayhead(x?: number): void {
    this.#playheadAt = x;
    const [from, to] = this.#shown;
    const share = x === undefined ? -1 : (x - from) / (to - from);
    this.#playhead.hidden = share < 0 || share > 1;
    this.#playhead.style.left = `${String(100 * share)}%`;
  }

  destroy(): void {
    // uPlot may still have a drawing queued, when Rust's callbacks are gone.
    this.#format = String;
    this.#listeners.abort();
    this.#resizes.disconnect();
    this.#plot.destroy();
  }

  readonly #select = (plot: uPlot) => {
    const { left, width } = plot.select;
    if (width < SHORTEST_DRAG) return;
    this.#onZoom(plot.posToVal(left, "x"), plot.posToVal(left + width, "x"));
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
  };

  readonly #press = (event: KeyboardEvent) => {
    const plot = this.#plot;
    const width = plot.over.clientWidth;
    const left = Math.max(plot.cursor.left ?? 0, 0);
    const step = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[event.key];
    const scale = { "+": 0.5, "=": 0.5, "-": 2 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (step !== undefined) {
      plot.setCursor({ left: Math.min(Math.max(left + step, 0), width), top: 0 });
    } else if (scale !== undefined) {
      const pivot = plot.posToVal(left, "x");
      const [from = 0, to = 1] = this.#shown.map((end) => pivot + scale * (end - pivot));
      if (to - from >= this.#end) this.#onZoom();
      else this.#onZoom(Math.max(from, 0), to);
    } else {
      return;
    }
    event.preventDefault();
  };

  readonly #drawMarks = (plot: uPlot) => {
    const { ctx, bbox } = plot;
    const [from, to] = this.#shown;
    ctx.save();
    ctx.strokeStyle = this.#colour("--muted")();
    ctx.lineWidth = devicePixelRatio;
    ctx.setLineDash([3 * devicePixelRatio]);
    ctx.beginPath();
    for (const mark of this.#marks.filter((mark) => from <= mark && mark <= to)) {
      const x = plot.valToPos(mark, "x", true);
      ctx.moveTo(x, bbox.top);
      ctx.lineTo(x, bbox.top + bbox.height);
    }
    ctx.stroke();
    ctx.restore();
  };

  #restyle(styles: Style[], dotted: boolean[]): void {
    const plot = this.#plot;
    plot.delBand(null);
    while (plot.series.length > 1) plot.delSeries(1);
    this.#hasRightAxis = styles.some((style) => style.apart);
    for (const [index, { label, colour, emphasised, dashed, apart }] of styles.entries()) {
      const stroke = this.#colour(colour);
      const scale = apart ? "apart" : "y";
      const dash = dashed ? [4 * devicePixelRatio, 3 * devicePixelRatio] : [];
      const points = { show: dotted[index], size: 6, fill: stroke };
      plot.addSeries({ label, scale, stroke, dash, points, width: emphasised ? 2 : 1.25 });
      const edge = { scale, stroke: "transparent", points: { show: false } };
      plot.addSeries({ ...edge });
      plot.addSeries({ ...edge });
      const high = plot.series.length - 1;
      plot.addBand({ series: [high, high - 1], fill: () => `${stroke()}2e` });
    }
  }

  #axis(): uPlot.Axis {
    return {
      font: `11px ${getComputedStyle(document.body).fontFamily}`,
      stroke: this.#colour("--muted"),
      grid: { stroke: this.#colour("--line"), width: 1 },
      ticks: { show: false },
      values: (_, ticks) => ticks.map((tick) => this.#format(tick)),
    };
  }

  #colour(variable: string): () => string {
    return () => getComputedStyle(this.#element).getPropertyValue(variable);
  }

  #size(): { width: number; height: number } {
    return { width: this.#element.clientWidth, height: this.#element.clientHeight };
  }
}

/** One line's table. A band with no width is left out, since drawing it takes time. */
function columns(packed: Float64Array): [number[], ...(number | null)[][]] {
  const column = (offset: number) =>
    Array.from(
      { length: packed.length / POINT_LENGTH },
      (_, at) => packed[POINT_LENGTH * at + offset] ?? NaN,
    );
  const gapped = (offset: number) => column(offset).map((y) => (Number.isFinite(y) ? y : null));
  const [low, high] = [gapped(2), gapped(3)];
  const edges = low.some((y, at) => y !== high[at]) ? [low, high] : [low.fill(null), low];
  return [column(0), gapped(1), ...edges];
}

/** A chart without data keeps its grid. */
function paddedRange(floor = NaN, low: number | null, high: number | null): uPlot.Range.MinMax {
  if (low === null || high === null || (low === 0 && high === 0)) return [0, 1];
  // The note on what is clipped needs room below the lines.
  const bottom = Number.isNaN(floor) ? low : floor - 0.15 * (high - floor);
  return uPlot.rangeNum(bottom, high, 0.1, true);
}

/** Each line is followed by the two edges of its band, which get no dot under the pointer. */
function dotSize(_: uPlot, series: number): number {
  return series % 3 === 1 ? 6 : 0;
}
