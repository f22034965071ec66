package io.jfabric.launch.pmi;

import io.jfabric.FabricException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The launcher's side of PMI-1, for the ranks of every host. It adds two requests that have no
 * reply: {@code abort_on_exit [reason=TEXT]} and {@code exiting}. Thread-safe.
 */
public final class PmiServer implements RankEvents {
  static final String EXITING = "cmd=exiting";

  private final int size;
  private final Replies replies;
  private final Outcome outcome;
  private final Map<String, String> values = new HashMap<>();
  private final Map<Integer, String> abortReasons = new HashMap<>();
  private final BitSet connected = new BitSet();
  private final BitSet waiting = new BitSet();
  private final BitSet exiting = new BitSet();
  private final BitSet exitedWell = new BitSet();
  private final BitSet unexplained = new BitSet();

  /** The way back to the ranks. */
  public interface Replies {
    void send(int rank, String lines);
  }

  public PmiServer(int size, Replies replies, Outcome outcome) {
    this.size = size;
    this.replies = replies;
    this.outcome = outcome;
  }

  @Override
  public synchronized void requested(int rank, String line) {
    try {
      String reply = answer(rank, new PmiMessage(line));
      if (reply != null) {
        replies.send(rank, reply);
      }
    } catch (FabricException e) {
      failed(rank, "broke the launch protocol: " + e.getMessage());
    }
  }

  @Override
  public void disconnected(int rank) {
    outcome.leaving(rank);
  }

  @Override
  public synchronized void exited(int rank, int status) {
    String reason = abortReasons.get(rank);
    if (status != 0) {
      outcome.exited(rank, Failure.exited(rank, status));
    } else if (reason != null) {
      unexplained.set(rank);
      outcome.exited(rank, Failure.aborted(rank, 1, reason));
    } else {
      if (connected.get(rank) && !exiting.get(rank)) {
        outcome.halted(rank);
      }
      exitedWell.set(rank);
      outcome.exited(rank, desertion(rank));
    }
  }

  @Override
  public void failed(int rank, String what) {
    outcome.failed(Failure.of(rank, what));
  }

  /** Whether the rank's exit aborted the job, so that it could not show its reason itself. */
  public synchronized boolean abortedByExit(int rank) {
    return rank >= 0 && unexplained.get(rank);
  }

  /** A short value that a rank has put. */
  public synchronized Optional<String> valueOf(String key) {
    return PmiStore.shortValueIn(values, key);
  }

  private @Nullable String answer(int rank, PmiMessage request) {
    switch (request.text("cmd")) {
      case "initack" -> {
        connected.set(rank);
        return "cmd=initack\ncmd=set size=" + size + "\ncmd=set rank=" + rank + "\ncmd=set debug=0";
      }
      case "init" -> {
        return "cmd=response_to_init pmi_version=1 pmi_subversion=1";
      }
      case "get_maxes" -> {
        return "cmd=maxes kvsname_max=256 keylen_max=64 vallen_max=1024";
      }
      case "get_my_kvsname" -> {
        return "cmd=my_kvsname kvsname=job";
      }
      case "put" -> {
        values.put(request.text("key"), request.text("value"));
        return "cmd=put_result";
      }
      case "get" -> {
        String value = values.get(request.text("key"));
        return "cmd=get_result " + (value == null ? "rc=-1" : "value=" + value);
      }
      case "finalize" -> {
        exiting(rank);
        return "cmd=finalize_ack";
      }
      case "barrier_in" -> enterBarrier(rank);
      case "abort" ->
          outcome.failed(Failure.aborted(rank, request.number("exitcode"), request.reason()));
      case "abort_on_exit" -> abortReasons.compute(rank, (_, _) -> request.reason());
      case "exiting" -> exiting(rank);
      default -> throw request.malformed("a known command");
    }
    return null;
  }

  private void exiting(int rank) {
    exiting.set(rank);
    if (!waiting.get(rank)) {
      outcome.leaving(rank);
    }
  }

  private void enterBarrier(int rank) {
    outcome.staying(rank);
    waiting.set(rank);
    if (waiting.cardinality() == size) {
      waiting.clear();
      for (int each = 0; each < size; each++) {
        replies.send(each, "cmd=barrier_out");
      }
    } else {
      exitedWell.stream().forEach(gone -> outcome.exited(gone, desertion(gone)));
    }
  }

  /** For a rank that has ended well, which fails any barrier that needs it. */
  private @Nullable Failure desertion(int rank) {
    return waiting.isEmpty() || waiting.get(rank) ? null : Failure.deserted(rank, waiting);
  }
}
