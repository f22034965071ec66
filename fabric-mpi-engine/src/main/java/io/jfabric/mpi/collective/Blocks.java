package io.jfabric.mpi.collective;

import io.jfabric.mpi.data.Payload;
import java.util.ArrayList;
import java.util.List;

/** One block of bytes for each rank: equal parts of one payload, or a payload each. Reusable. */
public final class Blocks {
  private final List<Payload> parts = new ArrayList<>();
  private long equalBytes;
  private boolean equal;

  /** Cuts a payload into blocks of one size. */
  public Blocks cut(Payload whole, long blockBytes) {
    clear().add(whole);
    equal = true;
    equalBytes = blockBytes;
    return this;
  }

  /** Starts a list of blocks, to {@link #add} to. */
  public Blocks clear() {
    parts.clear();
    equal = false;
    return this;
  }

  public void add(Payload block) {
    parts.add(block);
  }

  /** Whether the blocks were {@link #cut}, which every rank can tell alike from the call. */
  boolean areEqual() {
    return equal;
  }

  public Payload payload(int rank) {
    return parts.get(equal ? 0 : rank);
  }

  /** Where a block starts in its payload. */
  public long at(int rank) {
    return equal ? rank * equalBytes : 0;
  }

  public long bytes(int rank) {
    return equal ? equalBytes : parts.get(rank).bytes();
  }

  void send(Schedule schedule, int block, int rank) {
    schedule.send(rank, payload(block), at(block), bytes(block));
  }

  void receive(Schedule schedule, int block, int rank) {
    schedule.receiveAtMost(rank, payload(block), at(block), bytes(block));
  }

  /** Fills a block from this rank's own bytes. */
  void fill(Schedule schedule, int block, Payload from, long fromAt, long length) {
    Spreads.copyOwn(schedule, from, fromAt, length, payload(block), at(block), bytes(block));
  }
}
