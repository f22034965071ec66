package io.jfabric.tools.live;

import io.jfabric.Endpoint;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.observe.OperationView;
import io.jfabric.internal.Verb;
import io.jfabric.tools.hang.RankState.Item;
import io.jfabric.tools.misuse.BufferMisuse;
import io.jfabric.tools.misuse.Findings;
import io.jfabric.tools.misuse.Leftovers;
import io.jfabric.tools.watch.Ledger;
import io.jfabric.tools.watch.Listener;
import io.jfabric.tools.watch.Post;
import io.jfabric.tools.watch.Site;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The simulator's misuse checks on one real rank, which sees only its own side of a message. */
final class RankChecks implements Listener {
  private static final int MAX_REMEMBERED = 256;

  private final int rank;
  private final Findings findings;
  private final Leftovers leftovers;
  private final Ledger ledger;
  private final List<String> endpoints = new ArrayList<>();
  private final List<RankResult.Unreceived> unreceived = new ArrayList<>();

  /** The latest send with each peer and tag: if any of them is unmatched, that one is. */
  private final LinkedHashMap<List<Object>, Post> sends = new LinkedHashMap<>();

  private boolean leftoversReported;

  /** The action is told of each error, and must not block. */
  RankChecks(int rank, int ranks, Runnable onError) {
    this.rank = rank;
    Supplier<Site> here = () -> Site.of(new Throwable(), Site::isUsersOnRealRank);
    findings = new Findings(ranks, false, onError);
    leftovers = new Leftovers(findings, here);
    ledger =
        new Ledger(
            System::nanoTime,
            Site::isUsersOnRealRank,
            _ -> Post.ANY,
            List.of(new BufferMisuse(findings, here), leftovers, this));
  }

  Observer newObserver() {
    return ledger.observer(rank);
  }

  @Nullable String siteOf(OperationView operation) {
    return ledger.postOf(rank, operation).map(post -> post.site.toString()).orElse(null);
  }

  synchronized List<Item> sends() {
    return sends.values().stream()
        .map(
            send ->
                new Item(
                    false,
                    String.valueOf(send.peerAddress),
                    send.envelope,
                    send.name(),
                    send.site.toString()))
        .toList();
  }

  /** For a rank that is done, once. */
  void reportLeftovers() {
    synchronized (ledger) {
      if (!leftoversReported) {
        leftoversReported = true;
        leftovers.report(ledger, rank + 1, Set.of());
      }
    }
  }

  synchronized void addTo(RankResult result) {
    result.endpoints.addAll(endpoints);
    result.errors.addAll(findings.errorsOf(rank));
    result.warnings.addAll(findings.warningsOf(rank));
    result.unreceived.addAll(unreceived);
    result.sends.addAll(sends());
  }

  @Override
  public synchronized void opened(int owner, Endpoint endpoint) {
    if (endpoints.size() < MAX_REMEMBERED) {
      endpoints.add(endpoint.address().toString());
    }
  }

  @Override
  public synchronized void posted(Post post, OperationView view) {
    if (post.verb == Verb.SEND && post.peerAddress != null && !post.envelope.internal()) {
      sends.putLast(List.of(post.peerAddress, post.tag), post);
      if (sends.size() > MAX_REMEMBERED) {
        sends.pollFirstEntry();
      }
    }
  }

  @Override
  public synchronized void took(Post receive, MessageView message) {
    if (Leftovers.SWEEP.equals(receive.label) && unreceived.size() < MAX_REMEMBERED) {
      unreceived.add(new RankResult.Unreceived(message.sender().toString(), message.tag()));
    }
  }
}
