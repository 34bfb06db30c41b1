import { Act, type Send } from "../../kit/index.ts";

/** A form's button, on the line of its fields. Give it the form's own `send` and `onDone`, which Enter runs. */
export function Submit(props: { send: Send; onDone?(): void; kind?: "primary"; children: string }) {
  return (
    <>
      <Act {...props} />
      <button type="submit" hidden />
    </>
  );
}
