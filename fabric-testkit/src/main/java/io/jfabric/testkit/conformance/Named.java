package io.jfabric.testkit.conformance;

import io.jfabric.Address;
import io.jfabric.CompletionQueue;
import io.jfabric.ConnectionRequest;
import io.jfabric.EventQueue;
import io.jfabric.MemoryRegion;
import io.jfabric.PassiveEndpoint;

/** Anything that a scenario has given a name. */
abstract class Named {
  private final String name;

  Named(String name) {
    this.name = name;
  }

  final String name() {
    return name;
  }

  @Override
  public final String toString() {
    return name;
  }

  /** What {@code close} takes. */
  abstract static class Resource extends Named {
    private boolean open = true;

    Resource(String name) {
      super(name);
    }

    abstract void release();

    /** The endpoint or listener that this is, or is a part of. */
    abstract Owner owner();

    final boolean isOpen() {
      return open;
    }

    /** Stays open if the provider refuses. */
    final void close() {
      release();
      open = false;
    }
  }

  /** An endpoint or a listener: what has an address and queues. */
  abstract static class Owner extends Resource {
    private final SharedDomain domain;
    private boolean ignored;

    Owner(String name, SharedDomain domain) {
      super(name);
      this.domain = domain;
    }

    @Override
    final Owner owner() {
      return this;
    }

    final SharedDomain domain() {
      return domain;
    }

    final void ignore() {
      ignored = true;
    }

    final boolean isIgnored() {
      return ignored;
    }
  }

  /** An object of the API that belongs to an endpoint or a listener. */
  static class Part extends Resource {
    private final Owner owner;
    private final Runnable closer;

    Part(String name, Owner owner, Runnable closer) {
      super(name);
      this.owner = owner;
      this.closer = closer;
    }

    @Override
    final void release() {
      closer.run();
    }

    @Override
    final Owner owner() {
      return owner;
    }
  }

  /** A region or an operation's context. */
  interface Buffered {
    GuardedBuffer buffer();
  }

  static final class Listener extends Owner {
    final PassiveEndpoint listener;
    final Address address;

    Listener(String name, SharedDomain domain, PassiveEndpoint listener) {
      super(name, domain);
      this.listener = listener;
      this.address = listener.address();
    }

    @Override
    void release() {
      listener.close();
    }
  }

  static final class Request extends Named {
    final Owner listener;
    final ConnectionRequest request;

    Request(String name, Owner listener, ConnectionRequest request) {
      super(name);
      this.listener = listener;
      this.request = request;
    }
  }

  static final class Completions extends Part {
    final CompletionQueue queue;
    final boolean drained;

    Completions(String name, Owner owner, CompletionQueue queue, boolean drained) {
      super(name, owner, queue::close);
      this.queue = queue;
      this.drained = drained;
    }
  }

  /** An event queue, which holds its domain open; see {@link SharedDomain}. */
  static final class Events extends Part {
    final EventQueue queue;

    Events(Owner owner, EventQueue queue) {
      super(
          owner + ".eq",
          owner,
          () -> {
            queue.close();
            owner.domain().leave();
          });
      this.queue = queue;
      owner.domain().join();
    }
  }

  static final class Region extends Part implements Buffered {
    final long key;
    private final GuardedBuffer buffer;

    Region(String name, NamedEndpoint owner, MemoryRegion region, GuardedBuffer buffer) {
      super(name, owner, region::close);
      this.key = region.key();
      this.buffer = buffer;
    }

    @Override
    public GuardedBuffer buffer() {
      return buffer;
    }
  }

  /** The context of every operation that is posted under its name. */
  static final class Context extends Named implements Buffered {
    private GuardedBuffer buffer;
    private boolean released;

    Context(String name, GuardedBuffer buffer) {
      super(name);
      this.buffer = buffer;
    }

    @Override
    public GuardedBuffer buffer() {
      return buffer;
    }

    void reuse(GuardedBuffer next) {
      buffer = next;
      released = false;
    }

    void markReleased() {
      released = true;
    }

    boolean isReleased() {
      return released;
    }
  }
}
