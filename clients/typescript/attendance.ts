/** A stretch of time during which a device is awake, and answers each announcement with a share. */

import { commitmentTo, hashOf, isSignature, randomHex } from "./format.ts";
import type { Schemas } from "./routes.ts";
import type { Seat } from "./seat.ts";
import { type Transport, backoff, sleep } from "./transport.ts";

type Announcement = Schemas["Announcement"];

const WAIT_SECONDS = 25;

export class Attendance {
  readonly since = Date.now();
  /** The MJ's rolls after this entry should ask this device, whatever the host answers to its pledges. */
  after = Infinity;
  private readonly stopper = new AbortController();

  constructor(
    private readonly seat: Seat,
    private readonly transport: Transport,
    private readonly witness: {
      /** The last entry that has come. */
      lastSeq(): number;
      keep(announcement: Announcement, share: string): void;
    },
  ) {
    void this.answer(this.stopper.signal);
  }

  end(): void {
    this.stopper.abort();
  }

  private async answer(signal: AbortSignal): Promise<void> {
    let next = randomHex(32);
    let share: string | undefined;
    for (let wait = 0, failures = 0; !signal.aborted; wait = WAIT_SECONDS) {
      const pledge = commitmentTo(next);
      const sent = Date.now();
      let pause = 0;
      try {
        const { announcement } = await this.transport
          .once<Schemas["PledgeReply"]>(
            `/v1/sessions/${this.seat.session}/pledges`,
            { body: { pledge, share }, query: { wait }, signal },
            (wait + 10) * 1000,
          )
          .finally(() => wait || void this.arrive(signal));
        [share, failures] = [undefined, 0];
        // A share leaves only once the host is bound, and each answers one announcement.
        if (announcement && (await this.binds(announcement, pledge, signal))) {
          this.witness.keep(announcement, (share = next));
        } else if (wait) pause = sent + 250 - Date.now();
        if (announcement) next = randomHex(32);
      } catch (error) {
        pause = backoff(failures++, error);
      }
      if (pause > 0) await sleep(pause, signal).catch(() => {});
    }
  }

  private async arrive(signal: AbortSignal): Promise<void> {
    this.after = await this.seat.refresh(signal).then(({ last_seq }) => last_seq, this.witness.lastSeq);
  }

  private async binds(announcement: Announcement, pledge: string, signal: AbortSignal): Promise<boolean> {
    const { session, seq, witnesses, signature } = announcement;
    if (session !== this.seat.session || !witnesses.some((each) => each.pledge === pledge)) return false;
    const claim = `arbitre-roll1.${hashOf({ ...announcement, signature: "" })}`;
    const signed = () => isSignature(signature, claim, this.seat.info.public_key);
    const holds = signed() || Boolean((await this.seat.refresh(signal)) && signed());
    return holds && seq > this.witness.lastSeq() && !signal.aborted;
  }
}
