package io.jfabric;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set of endpoints, queues, counters and regions that work together ({@code fid_domain}), and the
 * unit of {@link Threading}. Objects of different domains cannot be bound to each other.
 *
 * <p>Under {@link Threading#SAFE} any thread may call. Under {@link Threading#DOMAIN} the caller
 * serialises all calls on the domain and its objects.
 */
public interface Domain extends AutoCloseable {
  /** Opens an empty address vector ({@code fi_av_open}). */
  AddressVector openAddressVector();

  /** Opens a completion queue of 1,024 entries ({@code fi_cq_open}). */
  CompletionQueue openCompletionQueue();

  /**
   * Opens a completion queue. While {@code size} entries are unread, posts that would add to them
   * return {@code false}; the entries of operations already accepted are never dropped.
   */
  CompletionQueue openCompletionQueue(int size);

  /**
   * Opens a completion queue that nobody needs to read, and that is never full. Any thread that
   * waits or makes progress in this domain hands its entries, errors too, to the handler, in order
   * and one at a time. No lock is held meanwhile, so the handler may post; it must not wait for a
   * later entry of this queue. An exception that it throws is logged.
   *
   * @param handler never called within a post
   * @return the queue, to bind to endpoints
   */
  default CompletionQueue openHandlerQueue(CompletionHandler handler) {
    throw new UnsupportedOperationException(getClass().getName() + " has no such queues");
  }

  /** Opens a counter at zero ({@code fi_cntr_open}). */
  Counter openCounter();

  /** Opens an event queue ({@code fi_eq_open}). */
  EventQueue openEventQueue();

  /** Opens a set for waiting on several of this domain's objects at once ({@code fi_wait_open}). */
  WaitSet openWaitSet(Waitable... members);

  /**
   * Opens a receive queue that many endpoints can share ({@code fi_srx_context}).
   *
   * @param queue where its receives report when no message is involved: a cancellation, a peek that
   *     found nothing, a transfer whose endpoint closed, or the release of a multi-receive buffer
   */
  SharedReceiveQueue openSharedReceiveQueue(CompletionQueue queue);

  /** Starts building an endpoint ({@code fi_endpoint}). */
  Endpoint.Builder endpoint();

  /** Starts building a listener for connections ({@code fi_passive_ep}). */
  PassiveEndpoint.Builder passiveEndpoint();

  /**
   * Lets peers reach a segment through any endpoint of this domain ({@code fi_mr_reg}). Local
   * buffers need no registration.
   */
  MemoryRegion register(MemorySegment segment, Access... access);

  /**
   * Allocates and registers zeroed, page-aligned memory that the provider can reach directly. It is
   * freed when the region is closed. On shared memory, a long message that is sent from such memory
   * with {@link Access#REMOTE_READ} is copied once, not twice.
   *
   * @throws FabricException with {@link ErrorCode#ENOSPC} if there is too little shared memory
   */
  MemoryRegion allocate(long bytes, Access... access);

  /** The connections of this domain's open connected endpoints, as they are now. */
  List<Connection> connections();

  /** Drives every endpoint and source once and consumes nothing. Returns the work done, or 0. */
  int progress();

  /** The set that {@link #progress()} runs. */
  ProgressSet progressSet();

  /** The hooks by which a library such as MPI works with hang reports, checks and profiles. */
  default DomainTools tools() {
    return new ForwardingTools(this);
  }

  /**
   * The same as {@link DomainTools#labelWaits}.
   *
   * @deprecated call it on {@link #tools()}
   */
  @Deprecated(since = "1.1.0")
  void labelWaits(@Nullable Object label);

  /**
   * The same as {@link DomainTools#isObserved}.
   *
   * @deprecated call it on {@link #tools()}
   */
  @Deprecated(since = "1.1.0")
  boolean isObserved();

  /**
   * The same as {@link DomainTools#buffersSends}.
   *
   * @deprecated call it on {@link #tools()}
   */
  @Deprecated(since = "1.1.0")
  boolean buffersSends();

  /**
   * The same as {@link DomainTools#report}.
   *
   * @deprecated call it on {@link #tools()}
   */
  @Deprecated(since = "1.1.0")
  void report(String finding);

  /**
   * The same as {@link DomainTools#warn}.
   *
   * @deprecated call it on {@link #tools()}
   */
  @Deprecated(since = "1.1.0")
  void warn(String finding);

  /**
   * Closes the domain ({@code fi_close}).
   *
   * @throws FabricException with {@link ErrorCode#EBUSY}, naming them, while objects are open in it
   */
  @Override
  void close();
}
