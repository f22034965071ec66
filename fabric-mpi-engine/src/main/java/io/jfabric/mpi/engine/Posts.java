package io.jfabric.mpi.engine;

import io.jfabric.Endpoint;
import io.jfabric.InPlaceCompletion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.QueueingEndpoint;
import java.lang.foreign.MemorySegment;

/** Posts a rank's operations to processes. None is ever refused. Call it under the guard. */
public final class Posts {
  private final QueueingEndpoint endpoint;
  private final ProcessTable processes;
  private final TagFormat tags;
  private final Endpoint plain;
  private final Operation operation = Operation.create();

  Posts(Endpoint endpoint, ProcessTable processes, TagFormat tags) {
    this.endpoint = endpoint.queueing();
    plain = endpoint;
    this.processes = processes;
    this.tags = tags;
  }

  /**
   * Sends a message, whose send is complete once its buffer is free.
   *
   * @param source what the receiver takes for the sender's rank
   */
  public void send(
      int process,
      long bits,
      int source,
      MemorySegment segment,
      long offset,
      long bytes,
      InPlaceCompletion entry) {
    endpoint.sendTagged(
        segment, offset, bytes, processes.destination(process), bits, source, entry);
  }

  /** Receives a message. The process and the tag may be {@link TagLayout#ANY}. */
  public void receive(
      int process,
      long bits,
      int tag,
      MemorySegment segment,
      long offset,
      long bytes,
      InPlaceCompletion entry) {
    endpoint.receiveTagged(
        segment, offset, bytes, source(process), bits, tags.ignoredBits(process, tag), entry);
  }

  /** The description to fill and then {@link #post}, for what has no short form. */
  public Operation operation() {
    return operation;
  }

  Operation describeReceive(int process, long bits, int tag) {
    return operation.receive(source(process)).tag(bits).ignore(tags.ignoredBits(process, tag));
  }

  /** Posts the description, to end in an entry. */
  void post(InPlaceCompletion entry) {
    endpoint.post(operation, entry);
    releaseBuffer();
  }

  /** Posts the description, to end at its context during some later progress. */
  public void post(Post context) {
    endpoint.post(operation.context(context));
    releaseBuffer();
  }

  /** Or the description would keep the application's buffer alive until its next use. */
  private void releaseBuffer() {
    operation.receive(Peer.ANY).buffer(MemorySegment.NULL);
  }

  public Peer peer(int process) {
    return processes.of(process).peer;
  }

  boolean hasLinkTo(int process) {
    return plain.transportTo(peer(process)).isPresent();
  }

  /** Whether the endpoint is told of a receive's source, and so fails it if that is lost. */
  boolean directs(int source) {
    return tags.isSourceInData() && source != TagLayout.ANY;
  }

  private Peer source(int process) {
    return directs(process) ? peer(process) : Peer.ANY;
  }

  /** Asks to cancel the operation of an entry, which still ends there. */
  public void cancel(InPlaceCompletion entry) {
    endpoint.cancel(entry);
  }

  /**
   * Has the operation of an entry end at a context, which must {@link #complete} the entry.
   *
   * @return false if it has ended in the entry already
   */
  public boolean redirect(InPlaceCompletion entry, Post context) {
    return endpoint.reportToQueue(entry, context);
  }

  public void complete(InPlaceCompletion entry) {
    endpoint.complete(entry);
  }

  void begin(InPlaceCompletion entry) {
    endpoint.begin(entry);
  }
}
