import uPlot from "uplot";

/** Mirrors `Line` in src/curves/chart.rs. */
interface Line {
  label: string;
  /** The name of a CSS variable. */
  colour: string;
  emphasised: boolean;
  /** In rising order of x. */
  points: [number, number][];
}

type Format = (value: number) => string;

/** Lines over a shared x axis. It fills its element, and follows the colour scheme. */
export class Chart {
  readonly #element: HTMLElement;
  readonly #format: Format;
  readonly #plot: uPlot;
  readonly #resizes: ResizeObserver;
  readonly #scheme = matchMedia("(prefers-color-scheme: dark)");
  #lines: Line[] = [];
  #span = 1;
  #marks: Float64Array = new Float64Array();

  /** `onHover` gets the x under the pointer, or nothing once the pointer has left. */
  constructor(element: HTMLElement, format: Format, onHover: (x?: number) => void) {
    this.#element = element;
    this.#format = format;
    const reportHover = ({ cursor, data }: uPlot) => {
      onHover(cursor.idx == null ? undefined : data[0][cursor.idx]);
    };
    const options: uPlot.Options = {
      ...this.#size(),
      padding: [8, 14, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false } },
      scales: {
        x: { time: false, range: (_, __, last) => [0, Math.max(last, this.#span)] },
        y: { range: paddedRange },
      },
      axes: [
        { ...this.#axis(), size: 24, space: 64, grid: { show: false } },
        { ...this.#axis(), size: 46, space: 26 },
      ],
      series: [{}],
      hooks: { setCursor: [reportHover], draw: [this.#drawMarks] },
    };
    this.#plot = new uPlot(options, [[]], element);
    this.#resizes = new ResizeObserver(() => {
      this.#plot.setSize(this.#size());
    });
    this.#resizes.observe(element);
    this.#scheme.addEventListener("change", this.#repaint);
  }

  /** The x axis runs from 0 to at least `span`, with a vertical line at each of `marks`. */
  draw(lines: Line[], span: number, marks: Float64Array): void {
    if (styleOf(lines) !== styleOf(this.#lines)) this.#restyle(lines);
    this.#lines = lines;
    this.#span = span;
    this.#marks = marks;
    const tables = lines.map(({ points }): uPlot.AlignedData => {
      return [points.map(([x]) => x), points.map(([, y]) => (Number.isFinite(y) ? y : null))];
    });
    this.#plot.setData(tables.length > 0 ? uPlot.join(tables) : [[]]);
  }

  destroy(): void {
    this.#scheme.removeEventListener("change", this.#repaint);
    this.#resizes.disconnect();
    this.#plot.destroy();
  }

  readonly #repaint = () => {
    this.#plot.redraw(false);
  };

  readonly #drawMarks = (plot: uPlot) => {
    const { ctx, bbox } = plot;
    ctx.save();
    ctx.strokeStyle = this.#colour("--muted")();
    ctx.lineWidth = devicePixelRatio;
    ctx.setLineDash([3 * devicePixelRatio]);
    ctx.beginPath();
    for (const mark of this.#marks) {
      const x = plot.valToPos(mark, "x", true);
      ctx.moveTo(x, bbox.top);
      ctx.lineTo(x, bbox.top + bbox.height);
    }
    ctx.stroke();
    ctx.restore();
  };

  #restyle(lines: Line[]): void {
    while (this.#plot.series.length > 1) this.#plot.delSeries(1);
    for (const { label, colour, emphasised, points } of lines) {
      const stroke = this.#colour(colour);
      // A line of one point would be invisible.
      const dot = { show: points.length === 1, size: 6, fill: stroke };
      this.#plot.addSeries({ label, stroke, width: emphasised ? 2 : 1.25, points: dot });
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

/** A chart without data keeps its grid. */
function paddedRange(_: uPlot, low: number | null, high: number | null): uPlot.Range.MinMax {
  return low === null || high === null ? [0, 1] : uPlot.rangeNum(low, high, 0.1, true);
}

/** Equal for lists of lines that uPlot can draw with the same series. */
function styleOf(lines: Line[]): string {
  return JSON.stringify(lines.map((line) => ({ ...line, points: line.points.length === 1 })));
}
