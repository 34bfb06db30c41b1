/** A player's device as a witness of the MJ's rolls. */

import { Attendance } from "./attendance.ts";
import { Attention } from "./attention.ts";
import type { Memory } from "./memory.ts";
import type { EntryView } from "./routes.ts";
import type { Seat } from "./seat.ts";
import { type Sighting, type Testimony, drawsDice, isMishap, outcomeOf, sentence } from "./sightings.ts";
import type { FollowOptions } from "./stream.ts";
import type { Transport } from "./transport.ts";

export interface WatcherOptions {
  /** Called at each mishap, with the watcher's `warning`. */
  onWarning?: (text: string) => void;
  /** Called when `sightings` has changed. */
  onChange?: () => void;
}

const ENTRY_DUE = 10_000;
const MOST_KEPT = 300;

const idOf = ({ announcement, seq }: Testimony) => announcement?.signature ?? String(seq);
const isSettled = ({ seq, outcome }: Testimony) => seq !== undefined && outcome !== "sealed";

export class Watcher {
  private readonly kept = new Map<string, Testimony>();
  private readonly entries = new Map<number, EntryView>();
  private readonly mjs = new Set<string>();
  /** The entries that set the options, and whether each has rolls witnessed. */
  private readonly settings = new Map<number, boolean>();
  private readonly voided = new Set<number>();
  private followedAfter = Infinity;
  private lastSeq = 0;
  private attendance: Attendance | undefined;
  private adjust = () => {};
  private reviewDue = false;

  /** Use `Seat.watcher`. */
  constructor(
    private readonly seat: Seat,
    private readonly transport: Transport,
    private readonly memory: Memory,
    private readonly options: WatcherOptions,
  ) {
    this.recall();
  }

  /** `Seat.follow`, with `proof`. While it runs, a player takes part in the MJ's rolls if the table has the option. */
  async *follow(options: FollowOptions = {}): AsyncGenerator<EntryView> {
    if (this.seat.info.role !== "player") return yield* this.seat.follow({ ...options, proof: true });
    const ended = new AbortController();
    const { signal } = ended;
    let live = false;
    let ticked = Date.now();
    let attendance: Attendance | undefined;
    const adjust = () => {
      // A hidden tab's timers may run only once a minute.
      const slept = Date.now() - ticked > (globalThis.document?.hidden ? 70_000 : 5000);
      attention.wanted = live && !signal.aborted && this.isOn;
      const due = attention.held;
      ticked = Date.now();
      if (attendance && (slept || !due)) {
        if (this.attendance === attendance) this.attendance = undefined;
        attendance = void attendance.end();
      }
      if (due && !attendance) this.attendance = attendance = this.attend();
    };
    const attention = new Attention(adjust, signal);
    const ticker = setInterval(() => (adjust(), this.awaitsAnEntry && this.review()), 1000);
    const end = () => (ended.abort(), clearInterval(ticker), adjust());
    const onStatus = (status: "live" | "reconnecting") => {
      live = status === "live";
      adjust();
      options.onStatus?.(status);
    };
    options.signal?.addEventListener("abort", end, { signal });
    this.adjust = adjust;
    this.followedAfter = options.after ?? 0;
    this.readMissed(signal).catch(() => {});
    try {
      for await (const entry of this.seat.follow({ ...options, proof: true, onStatus })) {
        adjust();
        const present = attendance && entry.seq > attendance.after;
        // The entry that set the options may be among those voided.
        if (entry.voids?.some((seq) => this.settings.has(seq) || !this.entries.has(seq))) {
          await this.seat.refresh(signal).catch(() => {});
        }
        this.add(entry);
        if (present) this.noteUnasked(entry);
        yield entry;
      }
    } finally {
      end();
    }
  }

  /** Give it an earlier entry, read with `proof: true`: for instance a secret that was opened in its absence. */
  add(view: EntryView): void {
    if (!view.sealed || !this.entries.has(view.seq)) this.entries.set(view.seq, view);
    this.lastSeq = Math.max(this.lastSeq, view.seq);
    if (view.session_opened?.role === "mj") this.mjs.add(view.seat);
    if (view.seat_added?.role === "mj") this.mjs.add(view.seat_added.seat);
    const options = (view.session_opened ?? view.options_changed)?.options;
    if (options) this.settings.set(view.seq, !!options.witnessed_rolls);
    for (const seq of view.voids ?? []) this.voided.add(seq);
    for (const opened of view.opened ?? []) this.add(opened);
    if (!this.reviewDue) setTimeout(() => (this.adjust(), this.review()));
    this.reviewDue = true;
  }

  /** What this device can say of the MJ's rolls, in the order that it learnt it. It outlasts a reload. */
  get sightings(): Sighting[] {
    const all = [...this.kept.values()].sort((one, other) => one.at - other.at);
    const announced = [...this.kept.values()].flatMap(({ announcement }) => announcement ?? []);
    return all.flatMap((testimony) => {
      let { outcome } = testimony;
      const { announcement: own, absent = [], seq } = testimony;
      if (!outcome) return [];
      const tries = announced.filter((each) => each.commitment === own?.commitment || each.seq === own?.seq);
      if (tries.length > 1 && (outcome === "witnessed" || outcome === "amended")) outcome = "again";
      if (tries.length > 1 && outcome === "sealed" && tries.at(-1) !== own) outcome = "abandoned";
      const names = absent.map((id) => this.seat.info.seats.find((seat) => seat.id === id)?.name ?? id).join(", ");
      const text = sentence(outcome, seq, names, this.transport.say);
      return { ...testimony, outcome, mishap: isMishap(outcome), text };
    });
  }

  /** An accident happens now and then. Three in ten rolls are more than chance, and a forgery is never one. */
  get suspect(): boolean {
    const judged = this.sightings.filter(({ outcome }) => outcome !== "sealed");
    const recent = judged.slice(-10).filter(({ mishap }) => mishap);
    return recent.length >= 3 || judged.some(({ outcome }) => outcome === "forged");
  }

  /** What to tell the player of the latest mishap, or of a forgery. */
  get warning(): string | undefined {
    const mishaps = this.sightings.filter(({ mishap }) => mishap);
    const forged = mishaps.find(({ outcome }) => outcome === "forged");
    if (forged || !this.suspect) return (forged ?? mishaps.at(-1))?.text;
    return `${mishaps.at(-1)?.text} ${this.transport.say(
      "This keeps happening: three times or more in the MJ's last ten rolls. A server could choose its dice that way.",
      "Cela se répète : au moins trois fois sur les dix derniers jets du MJ. Un serveur pourrait choisir ses dés ainsi.",
    )}`;
  }

  /** The log has the last word, since the host signs it. */
  private get isOn(): boolean {
    const latest = Math.max(0, ...[...this.settings.keys()].filter((seq) => !this.voided.has(seq)));
    const noGap = latest > this.followedAfter || this.entries.size >= Math.max(this.lastSeq, this.followedAfter);
    return (noGap ? this.settings.get(latest) : undefined) ?? !!this.seat.info.options.witnessed_rolls;
  }

  private get awaitsAnEntry(): boolean {
    return [...this.kept.values()].some(({ outcome, seq }) => !outcome && !seq);
  }

  private attend(): Attendance {
    return new Attendance(this.seat, this.transport, {
      lastSeq: () => this.lastSeq,
      keep: (announcement, share) => {
        this.recall();
        if (!this.kept.has(announcement.signature)) {
          this.kept.set(announcement.signature, { announcement, share, at: Date.now() });
        }
        this.save();
      },
    });
  }

  /** The page may have been closed in mid-roll. */
  private async readMissed(signal: AbortSignal): Promise<void> {
    for (const { announcement, seq } of [...this.kept.values()]) {
      if (seq || !announcement || announcement.seq > this.followedAfter) continue;
      const query = { after: announcement.seq - 1, limit: 100, proof: true };
      for (const entry of (await this.seat.get("/entries", { query, signal })).entries) this.add(entry);
    }
  }

  private noteUnasked(entry: EntryView): void {
    const { seq, hash, seat } = entry;
    const byMj = this.mjs.has(seat) || this.seat.info.seats.some(({ id, role }) => id === seat && role === "mj");
    const asked = ({ announcement, seq: judged }: Testimony) =>
      announcement?.seat === seat && announcement.seq <= seq && (judged ?? seq) === seq;
    let outcome: Testimony["outcome"];
    if (!this.isOn && (entry.options_changed || entry.voids)) outcome = "turned_off";
    else if (byMj && (entry.sealed || drawsDice(entry))) {
      this.review();
      if (![...this.kept.values()].some(asked)) outcome = entry.sealed ? "sealed" : "unannounced";
    }
    if (outcome) this.changing(() => this.kept.set(String(seq), { outcome, seq, hash, at: Date.now() }));
  }

  private review(): void {
    this.reviewDue = false;
    const known = this.kept.size;
    this.recall();
    const changes = [...this.kept].flatMap(([id, testimony]) => {
      const judged = isSettled(testimony) ? testimony : this.judged(testimony);
      return judged.outcome === testimony.outcome && judged.seq === testimony.seq ? [] : { id, judged };
    });
    if (!changes.length && known === this.kept.size) return;
    this.changing(() => {
      for (const { id, judged } of changes) this.kept.set(id, { ...judged, at: Date.now() });
    });
  }

  private judged(testimony: Testimony): Testimony {
    const { announcement, share = "", at } = testimony;
    let seq = testimony.seq ?? announcement?.seq ?? 0;
    while (announcement && (this.entries.get(seq)?.seat ?? announcement.seat) !== announcement.seat) seq++;
    const entry = this.entries.get(seq);
    if (!entry) {
      const waited = Date.now() - Math.max(at, this.attendance?.since ?? Infinity);
      return !testimony.outcome && waited > ENTRY_DUE ? { ...testimony, outcome: "abandoned" } : testimony;
    }
    const unasked = entry.sealed ? "sealed" : drawsDice(entry) ? "unannounced" : undefined;
    const outcome = announcement ? outcomeOf(announcement, share, entry, this.transport.say) : unasked;
    // A secret that turns out to be no roll is not counted, or else notes could water the mishaps down.
    if (!outcome || (outcome === "witnessed" && !drawsDice(entry))) return { seq, announcement, at };
    const missing = outcome === "incomplete" ? entry.witnessing?.witnesses.filter((each) => !each.share) : undefined;
    return { ...testimony, outcome, seq, hash: entry.hash, absent: missing?.map(({ seat }) => seat) };
  }

  private changing(change: () => void): void {
    const mishaps = () => new Set(this.sightings.filter(({ mishap }) => mishap).map(idOf));
    const before = mishaps();
    change();
    this.save();
    this.options.onChange?.();
    if ([...mishaps()].some((id) => !before.has(id))) this.options.onWarning?.(this.warning!);
  }

  /** Another tab may have kept more. */
  private recall(): void {
    for (const testimony of this.memory.testimonies(this.seat.id)) {
      const own = this.kept.get(idOf(testimony));
      if (!own || (!isSettled(own) && isSettled(testimony))) this.kept.set(idOf(testimony), testimony);
    }
  }

  private save(): void {
    const forged = [...this.kept.values()].find(({ outcome }) => outcome === "forged");
    for (const [id, testimony] of [...this.kept].slice(0, -MOST_KEPT)) if (testimony !== forged) this.kept.delete(id);
    this.memory.testify(this.seat.id, [...this.kept.values()]);
  }
}
