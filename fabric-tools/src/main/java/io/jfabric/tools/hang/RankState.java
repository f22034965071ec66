package io.jfabric.tools.hang;

import io.jfabric.tools.watch.Envelope;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One moment of a real rank. Its peers are addresses, which only the whole survey can number. */
public final class RankState implements Serializable {
  /**
   * A pending operation, or a message at its receiver.
   *
   * @param peer null for any
   * @param site null unless the checks are on
   */
  public record Item(
      boolean receives,
      @Nullable String peer,
      Envelope envelope,
      String name,
      @Nullable String site)
      implements Serializable {
    /** With the line, if it is known. */
    public String text() {
      return site == null ? name : name + " at " + site;
    }
  }

  /** A thread in a wait of the library. */
  record Waiting(
      String call, String site, @Nullable String label, boolean inBarrier, List<Item> awaited)
      implements Serializable {}

  /** One side of a link. A rendezvous is pending at its sender and held by its receiver. */
  static final class Link implements Serializable {
    final String own;
    final String peer;
    long sent;
    long arrived;
    int pendingRendezvous;
    int heldRendezvous;

    Link(String own, String peer) {
      this.own = own;
      this.peer = peer;
    }
  }

  final int rank;
  final List<String> endpoints = new ArrayList<>();
  final List<Link> links = new ArrayList<>();
  final List<Waiting> waiting = new ArrayList<>();

  /** What the program's other threads do. */
  final List<String> running = new ArrayList<>();

  final List<Item> unexpected = new ArrayList<>();
  final List<Item> sends = new ArrayList<>();
  final List<String> limits = new ArrayList<>();

  /** Why this rank may yet get on or help another to; it follows the words "rank 3". */
  @Nullable String doubt;

  /** The same, for a thread that is in no wait of the library. */
  @Nullable String activeThread;

  /** Whether a wait keeps all other threads out of the one domain that the rank uses. */
  boolean excludesOtherThreads;

  boolean inBarrier;
  long barriersEntered;
  long longestWaitNanos;

  /** Changes when a wait ends or anything arrives. */
  long fingerprint;

  /** Changes when a thread outside the library has run. */
  long threadsFingerprint;

  RankState(int rank) {
    this.rank = rank;
  }

  void doubt(String why) {
    if (doubt == null) {
      doubt = why;
    }
  }

  void note(long value) {
    fingerprint = fingerprint * 0x9E3779B97F4A7C15L + value;
  }
}
