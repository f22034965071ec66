package io.jfabric.tools.watch;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Layer;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.observe.OperationView;
import io.jfabric.core.observe.ReceiveView;
import io.jfabric.internal.Verb;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is pending on every rank of one run: operations, unmatched messages and waits. Thread-safe.
 * The clock is read outside the monitor, which the simulation enters with its own lock held.
 */
public final class Ledger {
  private record MessageKey(@Nullable Address from, int toRank, long sequence, long tag) {}

  private final LongSupplier clock;
  private final Predicate<StackTraceElement> isUsers;
  private final ToIntFunction<Address> ranks;
  private final List<Listener> listeners;
  private final Map<Address, Integer> ranksByAddress = new HashMap<>();
  private final Map<Integer, Account> accounts = new HashMap<>();
  private final Map<MessageKey, Post> unmatched = new LinkedHashMap<>();
  private final Map<Thread, Wait> waits = new HashMap<>();
  private boolean frozen;

  private static final class Account {
    final Map<OperationView, Post> pending = new LinkedHashMap<>();

    /** A send gets its number when it starts, which no notice tells. */
    final Set<Post> unnumbered = new LinkedHashSet<>();

    @Nullable Post latest;
  }

  public Ledger(
      LongSupplier clock,
      Predicate<StackTraceElement> isUsers,
      ToIntFunction<Address> ranks,
      List<Listener> listeners) {
    this.ranks = ranks;
    this.clock = clock;
    this.isUsers = isUsers;
    this.listeners = List.copyOf(listeners);
  }

  public synchronized Observer observer(int rank) {
    return new RankObserver(rank, account(rank));
  }

  /** Keeps the present state, which unwinding the ranks would wipe out. */
  public synchronized void freeze() {
    frozen = true;
  }

  /** A rank's operations that have not ended, oldest first. */
  public synchronized List<Post> pending(int rank) {
    return List.copyOf(account(rank).pending.values());
  }

  public synchronized Optional<Post> postOf(int rank, OperationView view) {
    return Optional.ofNullable(account(rank).pending.get(view));
  }

  public synchronized Optional<Post> latest(int rank) {
    return Optional.ofNullable(account(rank).latest);
  }

  /** The sends that no receive has taken, whether or not they have completed. */
  public synchronized List<Post> unmatched() {
    return Stream.concat(
            unmatched.values().stream(),
            accounts.values().stream().flatMap(account -> account.unnumbered.stream()))
        .sorted(Comparator.<Post>comparingInt(post -> post.rank).thenComparingLong(p -> p.nanos))
        .toList();
  }

  public synchronized Optional<Wait> waitOf(Thread thread) {
    return Optional.ofNullable(waits.get(thread));
  }

  private Account account(int rank) {
    return accounts.computeIfAbsent(rank, _ -> new Account());
  }

  private int rankOf(@Nullable Address address) {
    if (address == null) {
      return Post.ANY;
    }
    try {
      return ranksByAddress.computeIfAbsent(address, ranks::applyAsInt);
    } catch (IllegalArgumentException notSimulated) {
      return Post.ANY;
    }
  }

  private @Nullable Post sendOf(MessageView message, int toRank, boolean take) {
    var key = new MessageKey(message.sender(), toRank, message.sequence(), message.tag());
    Iterator<Post> sends = account(rankOf(message.sender())).unnumbered.iterator();
    while (!unmatched.containsKey(key) && sends.hasNext()) {
      if (number(sends.next())) {
        sends.remove();
      }
    }
    return take ? unmatched.remove(key) : unmatched.get(key);
  }

  private boolean number(Post send) {
    send.sequence = requireNonNull(send.view).sequence();
    if (send.sequence >= 0) {
      unmatched.put(keyOf(send), send);
    }
    return send.sequence >= 0;
  }

  private static MessageKey keyOf(Post send) {
    return new MessageKey(send.from, send.peer, send.sequence, send.tag);
  }

  private synchronized void record(Runnable change) {
    if (!frozen) {
      change.run();
    }
  }

  private void tell(Consumer<Listener> notice) {
    listeners.forEach(notice);
  }

  private final class RankObserver implements Observer {
    private final int rank;
    private final Account account;
    private @Nullable Layer layer;

    RankObserver(int rank, Account account) {
      this.rank = rank;
      this.account = account;
    }

    @Override
    public void layer(Layer described) {
      layer = described;
    }

    @Override
    public void filling(OperationView view, MessageView message) {
      record(
          () ->
              postOf(rank, view).ifPresent(post -> tell(listener -> listener.filling(post, view))));
    }

    @Override
    public void opened(Endpoint endpoint) {
      record(() -> tell(listener -> listener.opened(rank, endpoint)));
    }

    @Override
    public void closing(Endpoint endpoint) {
      record(() -> tell(listener -> listener.closing(rank, endpoint)));
    }

    @Override
    public void posted(OperationView view) {
      long nanos = clock.getAsLong();
      Site site = Site.of(layer == null ? new Throwable() : layer.callStack(), isUsers);
      record(
          () -> {
            Post post =
                new Post(
                    rank, view, Envelope.of(view, layer), rankOf(view.peerAddress()), nanos, site);
            account.pending.put(view, post);
            account.latest = post;
            if (post.verb == Verb.SEND && post.peer != Post.ANY) {
              account.unnumbered.add(post);
            }
            tell(listener -> listener.posted(post, view));
          });
    }

    @Override
    public void unexpected(Endpoint endpoint, MessageView message) {
      record(
          () -> {
            Post send = sendOf(message, rank, false);
            if (send != null) {
              send.kept = true;
            }
          });
    }

    @Override
    public void matched(OperationView view, MessageView message) {
      long nanos = clock.getAsLong();
      record(
          () -> {
            // The peek has taken the send, and a search in vain would visit the sender's backlog.
            boolean claimed = view instanceof ReceiveView taker && taker.takesClaimed();
            Post send = claimed ? null : sendOf(message, rank, true);
            Post receive = account.pending.get(view);
            if (receive != null) {
              tell(listener -> listener.took(receive, message));
            }
            if (send != null && receive != null) {
              receive.partner = send.rank;
              tell(listener -> listener.matched(send, receive, nanos));
            }
          });
    }

    @Override
    public void completed(OperationView view, @Nullable ErrorCode error) {
      long nanos = clock.getAsLong();
      end(view, error == null, (post, each) -> each.completed(post, view, error == null, nanos));
    }

    @Override
    public void dropped(OperationView view) {
      end(view, false, (post, listener) -> listener.dropped(post));
    }

    private void end(OperationView view, boolean succeeded, BiConsumer<Post, Listener> notice) {
      record(
          () -> {
            Post post = account.pending.remove(view);
            if (post == null) {
              return;
            }
            if (account.unnumbered.remove(post)) {
              number(post);
            }
            if (!succeeded) {
              unmatched.remove(keyOf(post), post);
            }
            post.view = null;
            tell(listener -> notice.accept(post, listener));
          });
    }

    @Override
    public void blocked(String subject, @Nullable Object label) {
      Wait wait = new Wait(rank, subject, label, clock.getAsLong());
      record(
          () -> {
            waits.put(Thread.currentThread(), wait);
            tell(listener -> listener.waitBegan(wait));
          });
    }

    @Override
    public void unblocked() {
      record(
          () -> {
            Wait wait = waits.remove(Thread.currentThread());
            if (wait != null) {
              tell(listener -> listener.waitEnded(wait));
            }
          });
    }

    @Override
    public void finding(String finding) {
      record(() -> tell(listener -> listener.found(rank, finding)));
    }

    @Override
    public void warning(String finding) {
      record(() -> tell(listener -> listener.warned(rank, finding)));
    }
  }
}
