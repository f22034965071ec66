package io.jfabric.tools.live;

import io.jfabric.tools.hang.RankState;
import io.jfabric.tools.profile.RankLog;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a rank's checks have found and its recorder has seen so far. */
final class RankResult implements Serializable {
  /** A message that MPI dropped at the end. */
  static final class Unreceived implements Serializable {
    final String sender;
    final long tag;

    Unreceived(String sender, long tag) {
      this.sender = sender;
      this.tag = tag;
    }
  }

  final int rank;
  final String host;

  /** Whether it has closed all its domains, or is ending. */
  final boolean finished;

  final List<String> endpoints = new ArrayList<>();
  final List<String> errors = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();
  final List<RankState.Item> sends = new ArrayList<>();
  final List<Unreceived> unreceived = new ArrayList<>();
  @Nullable RankLog log;

  RankResult(int rank, String host, boolean finished) {
    this.rank = rank;
    this.host = host;
    this.finished = finished;
  }
}
