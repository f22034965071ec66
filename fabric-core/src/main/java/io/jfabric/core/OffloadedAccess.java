package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.ErrorCode;
import io.jfabric.core.memory.Copies;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.spi.RemoteAccess;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Buffers;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An access or a pull that the provider has taken. It may execute on any thread, so its monitor
 * guards the hand-over: once {@link #abandon} returns, the buffers are not touched again.
 */
final class OffloadedAccess implements RemoteAccess {
  private final CoreEndpoint endpoint;
  private final Consumer<OffloadedAccess> recycler;
  private @Nullable Transmit transmit;
  private @Nullable Inflow pull;
  private Status status = Status.OK;
  private long regionBytes;

  // Copied, since the provider may ask after the operation has been given up.
  private Kind kind = Kind.READ;
  private long key;
  private long remoteOffset;
  private long lengthBytes;
  private AtomicForm form = AtomicForm.BASE;
  private AtomicOperator operator = AtomicOperator.READ;
  private AtomicType type = AtomicType.INT8;

  OffloadedAccess(CoreEndpoint endpoint, Consumer<OffloadedAccess> recycler) {
    this.endpoint = endpoint;
    this.recycler = recycler;
  }

  OffloadedAccess aimAt(Transmit access) {
    transmit = access;
    access.access = this;
    kind =
        switch (access.verb) {
          case READ -> Kind.READ;
          case WRITE -> Kind.WRITE;
          default -> Kind.ATOMIC;
        };
    key = access.key;
    remoteOffset = access.remoteOffset;
    lengthBytes = access.lengthBytes;
    form = access.form();
    operator = access.operator;
    type = access.type;
    return this;
  }

  OffloadedAccess aimAt(Inflow message, long pullKey) {
    pull = message;
    message.access = this;
    kind = Kind.MESSAGE_PULL;
    key = pullKey;
    remoteOffset = 0;
    lengthBytes = message.remainingBytes();
    return this;
  }

  /** Parts from the operation. The provider may still execute and finish this, to no effect. */
  synchronized void abandon() {
    if (transmit != null) {
      transmit.access = null;
      transmit = null;
    }
    if (pull != null) {
      pull.access = null;
      pull = null;
    }
  }

  /** Only once the provider has let go. */
  void recycle() {
    abandon();
    recycler.accept(this);
  }

  @Override
  public synchronized void execute(@Nullable ExposedMemory target) {
    regionBytes = Rights.sizeOf(target);
    if (transmit != null) {
      status = AccessInitiator.perform(transmit, target);
    } else if (pull != null) {
      status = pullFrom(target, pull);
    }
  }

  private Status pullFrom(@Nullable ExposedMemory message, Inflow inflow) {
    Status checked = Rights.check(message, Rights.READ, 0, lengthBytes);
    if (checked != Status.OK) {
      return checked;
    }
    try {
      Copies.scatter(
          requireNonNull(message).segment(), 0, inflow.buffers, inflow.position, lengthBytes);
      return Status.OK;
    } catch (IllegalStateException arenaClosed) {
      return inflow.buffers.isAlive() ? Status.REGION_CLOSED : Status.BUFFER_CLOSED;
    }
  }

  @Override
  public void finish() {
    Transmit access = transmit;
    Inflow message = pull;
    Status result = status;
    long detail = regionBytes;
    recycle();
    if (access != null) {
      access.channel().arrivals++;
      endpoint.initiator.performed(access, result, detail);
    } else if (message != null) {
      message.channel().arrivals++;
      switch (result) {
        case OK -> endpoint.flows.end(message, null, Status.OK);
        case BUFFER_CLOSED -> endpoint.flows.end(message, Failure.BUFFER_CLOSED, Status.OK);
        // The sender has withdrawn the message, or closed its arena; it is told the latter.
        default ->
            endpoint.flows.end(message, Failure.of(Status.GIVEN_UP, 0), Status.BUFFER_CLOSED);
      }
    }
  }

  @Override
  public void fail(ErrorCode code, String reason) {
    Transmit access = transmit;
    Inflow message = pull;
    recycle();
    if (access != null) {
      endpoint.transmitter.end(access, new Failure(code, reason));
    } else if (message != null) {
      endpoint.flows.end(message, new Failure(code, reason), Status.GIVEN_UP);
    }
  }

  @Override
  public MemorySegment localBuffer() {
    return buffers().segment(0);
  }

  @Override
  public long localOffset() {
    return buffers().offset(0);
  }

  private Buffers buffers() {
    return transmit != null ? transmit.buffers : requireNonNull(pull).buffers;
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public long key() {
    return key;
  }

  @Override
  public long remoteOffset() {
    return remoteOffset;
  }

  @Override
  public long lengthBytes() {
    return lengthBytes;
  }

  @Override
  public AtomicForm atomicForm() {
    return form;
  }

  @Override
  public AtomicOperator atomicOperator() {
    return operator;
  }

  @Override
  public AtomicType atomicType() {
    return type;
  }
}
