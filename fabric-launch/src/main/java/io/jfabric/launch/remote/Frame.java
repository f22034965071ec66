package io.jfabric.launch.remote;

import java.nio.charset.StandardCharsets;

/**
 * A message between the launcher and an agent: the kind's byte, the rank and the length of the
 * payload as big-endian int32, and the payload.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Frame(Kind kind, int rank, byte[] payload) {
  enum Kind {
    // From the launcher.
    PLAN,
    REPLY,
    /** For rank 0. Empty at the end of the input. */
    INPUT,
    OUTPUT_TAKEN,
    END_WELL,
    END_FAILED,

    // From the agent.
    REQUESTED,
    DISCONNECTED,
    EXITED,
    FAILED,
    OUT,
    ERR,
    INPUT_TAKEN,
    RANKS_ENDED,
    OUTPUT_ENDED,

    // From both.
    HEARTBEAT
  }

  static Frame of(Kind kind) {
    return new Frame(kind, 0, new byte[0]);
  }

  static Frame of(Kind kind, int rank, String text) {
    return new Frame(kind, rank, text.getBytes(StandardCharsets.UTF_8));
  }

  String text() {
    return new String(payload, StandardCharsets.UTF_8);
  }
}
