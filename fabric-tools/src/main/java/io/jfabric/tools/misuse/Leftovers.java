package io.jfabric.tools.misuse;

import io.jfabric.Endpoint;
import io.jfabric.core.observe.OperationView;
import io.jfabric.tools.watch.Ledger;
import io.jfabric.tools.watch.Listener;
import io.jfabric.tools.watch.Post;
import io.jfabric.tools.watch.Site;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Finds what is left at the end, and passes on what the layers above have found. */
public final class Leftovers implements Listener {
  /** The label under which MPI drops the messages that nobody received. */
  public static final String SWEEP = "MPI_Finalize";

  private record Opened(int rank, Site site) {}

  private final Findings findings;
  private final Supplier<Site> here;
  private final Map<Endpoint, Opened> open = new LinkedHashMap<>();
  private final Set<Integer> closingRanks = new HashSet<>();
  private final Set<Integer> ranksWithFindings = new HashSet<>();
  private final List<Post> abandoned = new ArrayList<>();

  public Leftovers(Findings findings, Supplier<Site> here) {
    this.findings = findings;
    this.here = here;
  }

  @Override
  public void opened(int rank, Endpoint endpoint) {
    open.put(endpoint, new Opened(rank, here.get()));
  }

  @Override
  public void closing(int rank, Endpoint endpoint) {
    open.remove(endpoint);
    closingRanks.add(rank);
  }

  @Override
  public void posted(Post post, OperationView view) {
    closingRanks.remove(post.rank); // A post that is dropped at once was only refused.
  }

  @Override
  public void dropped(Post post) {
    if (closingRanks.contains(post.rank)) {
      abandoned.add(post);
    }
  }

  @Override
  public void matched(Post send, Post receive, long nanos) {
    if (SWEEP.equals(receive.label) && !send.envelope.control()) {
      findings.error(send.rank, () -> neverReceived(send));
    }
  }

  @Override
  public void found(int rank, String finding) {
    ranksWithFindings.add(rank);
    findings.error(rank, () -> finding);
  }

  @Override
  public void warned(int rank, String finding) {
    ranksWithFindings.add(rank);
    findings.warning(rank, () -> finding);
  }

  /** After a run that ended well. A rank that was killed had no chance to tidy up. */
  public void report(Ledger ledger, int ranks, Set<Integer> killed) {
    IntStream.range(0, ranks).forEach(rank -> abandoned.addAll(ledger.pending(rank)));
    for (Post post : abandoned) {
      boolean reported = post.label != null && ranksWithFindings.contains(post.rank);
      if (!reported && !killed.contains(post.rank) && !killed.contains(post.peer)) {
        findings.warning(post.rank, () -> post + " never completed");
      }
    }
    for (Post send : ledger.unmatched()) {
      if (send.wasKept()
          && !send.envelope.control()
          && !killed.contains(send.rank)
          && !killed.contains(send.peer)) {
        findings.warning(send.rank, () -> neverReceived(send));
      }
    }
    for (Opened endpoint : open.values()) {
      if (!killed.contains(endpoint.rank)) {
        findings.warning(
            endpoint.rank, () -> "the endpoint opened at " + endpoint.site + " was never closed");
      }
    }
  }

  public static String neverReceived(Object send) {
    return "the message of " + send + " was never received";
  }
}
