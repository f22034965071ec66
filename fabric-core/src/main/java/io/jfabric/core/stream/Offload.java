package io.jfabric.core.stream;

import static java.util.Objects.requireNonNull;

import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.ErrorCode;
import io.jfabric.core.memory.Copies;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.spi.Copier;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.spi.RemoteAccess;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Buffers;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * An access or a pull that the provider has taken. It may execute on any thread, so its monitor
 * guards the hand-over: once {@link #abandon} returns, the buffers are not touched again.
 */
public final class Offload implements RemoteAccess {
  private final ArrayDeque<Offload> spares;
  private @Nullable Client client;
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

  /** The operation that is offloaded. After either end it must not touch the offload again. */
  public interface Client {
    Buffers localBuffers();

    /** Checks the access and moves its bytes. Runs on any thread, and touches no other state. */
    Status execute(@Nullable ExposedMemory target, Copier copier);

    void onOffloadFinished(Status status, long regionBytes);

    void onOffloadFailed(Failure failure);
  }

  Offload(ArrayDeque<Offload> spares) {
    this.spares = spares;
  }

  void setClient(Client client) {
    this.client = client;
  }

  public Offload describe(Kind kind, long key, long remoteOffset, long lengthBytes) {
    this.kind = kind;
    this.key = key;
    this.remoteOffset = remoteOffset;
    this.lengthBytes = lengthBytes;
    return this;
  }

  public Offload describeAtomic(AtomicForm form, AtomicOperator operator, AtomicType type) {
    this.form = form;
    this.operator = operator;
    this.type = type;
    return this;
  }

  /** Parts from the operation. The provider may still execute and finish this, to no effect. */
  public synchronized void abandon() {
    client = null;
  }

  /** Only once the provider has let go. */
  void recycle() {
    abandon();
    spares.push(this);
  }

  @Override
  public void execute(@Nullable ExposedMemory target) {
    execute(target, Copies.PLAIN);
  }

  @Override
  public synchronized void execute(@Nullable ExposedMemory target, Copier copier) {
    regionBytes = Rights.sizeOf(target);
    if (client != null) {
      status = client.execute(target, copier);
    }
  }

  @Override
  public void finish() {
    Client served = client;
    recycle();
    if (served != null) {
      served.onOffloadFinished(status, regionBytes);
    }
  }

  @Override
  public void fail(ErrorCode code, String reason) {
    Client served = client;
    recycle();
    if (served != null) {
      served.onOffloadFailed(new Failure(code, reason));
    }
  }

  @Override
  public MemorySegment localBuffer() {
    return requireNonNull(client).localBuffers().segment(0);
  }

  @Override
  public long localOffset() {
    return requireNonNull(client).localBuffers().offset(0);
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
