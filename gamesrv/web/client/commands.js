// The commands that a client does more with than pass on.

/** Commands whose setting each new connection gets again. */
export const STANDING = ["acks", "drawings", "frames", "lobby"];
/** Commands that would make the state untrue, since it is their methods that keep it. */
export const OWNED =
  /^(join|watch|match|unmatch|leave|quit|play|guest|auth|register|login|resume|password|delete)$/;
