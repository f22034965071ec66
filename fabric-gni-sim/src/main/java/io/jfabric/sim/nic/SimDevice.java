package io.jfabric.sim.nic;

import io.jfabric.Address;
import io.jfabric.core.observe.Instrumented;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.observe.Policy;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.spi.Nic;
import io.jfabric.core.spi.Scheduler;
import io.jfabric.sim.engine.Bell;
import io.jfabric.sim.engine.Cpu;
import io.jfabric.sim.engine.Picos;
import io.jfabric.sim.engine.SmallSet;
import io.jfabric.sim.engine.Threads;
import io.jfabric.sim.engine.Touch;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One domain's share of a node's NIC: its exposed memory, its processor time and its sleep. */
final class SimDevice implements Device, Instrumented {
  static final String WAITING_FOR = "the fabric";

  final Host host;
  final boolean endsWithMain;
  final Set<SimNic> nics = new SmallSet<>();
  private final Threads threads;
  private final SimScheduler scheduler;
  private final Cpu cpu = new Cpu();
  private final Bell bell = new Bell();
  private final Map<Long, ExposedMemory> exposed = new HashMap<>(0);
  private @Nullable RegistrationCache registrations;
  private boolean expectsSleep;

  /** Whether it was set without the lock, which holds only as long as threads take turns. */
  private boolean preparedInTurn;

  private @Nullable Mailbox lastSender;
  private @Nullable Runnable interruptHandler;

  /** The long message that the next frame is the rendezvous request for. */
  private @Nullable ExposedMemory rendezvousMessage;

  SimDevice(Host host, boolean endsWithMain, boolean warnsOfStalls, Host.Daemons daemons) {
    this.host = host;
    this.endsWithMain = endsWithMain;
    this.threads = host.hardware.threads;
    this.scheduler = new SimScheduler(host, warnsOfStalls, daemons);
  }

  @Override
  public Nic openNic(Nic.Acceptor acceptor, boolean listens) {
    threads.enter();
    try {
      SimNic nic = new SimNic(this, host.nextAddress(), acceptor);
      nics.add(nic);
      if (listens && !host.killed) {
        host.hardware.nicsByAddress.put(nic.address(), nic);
      }
      return nic;
    } finally {
      threads.leave();
    }
  }

  @Override
  public void checkAddress(Address address) {
    var _ = Addresses.rankOf(address);
  }

  @Override
  public Scheduler scheduler() {
    return scheduler;
  }

  @Override
  public void prepareSleep() {
    expectSleep(true);
  }

  @Override
  public void sleep(long timeoutNanos) {
    threads.enter();
    try {
      if (threads.takeTurns()) {
        if (lastSender != null) {
          lastSender.waiveAcknowledgements();
        }
      } else if (preparedInTurn) {
        return; // An arrival since the last look may have rung no bell.
      }
      threads.await(bell, Picos.ofNanos(timeoutNanos), WAITING_FOR);
    } finally {
      threads.leave();
    }
  }

  @Override
  public void finishSleep() {
    expectSleep(false);
  }

  @Override
  public void wake() {
    threads.enter();
    try {
      threads.ring(bell);
    } finally {
      threads.leave();
    }
  }

  @Override
  public boolean expose(long key, ExposedMemory memory) {
    threads.enter();
    try {
      exposed.put(key, memory);
      spend(registrations().pin(key, memory.segment()));
      return true;
    } finally {
      threads.leave();
    }
  }

  @Override
  public boolean exposeMessage(long key, ExposedMemory message) {
    threads.enter();
    try {
      exposed.put(key, message);
      rendezvousMessage = message;
      return true;
    } finally {
      threads.leave();
    }
  }

  @Override
  public void withdraw(long key) {
    threads.enter();
    try {
      if (exposed.remove(key) == rendezvousMessage) {
        rendezvousMessage = null;
      }
      if (registrations != null) {
        registrations.unpin(key);
      }
    } finally {
      threads.leave();
    }
  }

  @Override
  public boolean onInterrupt(Runnable handler) {
    threads.enter();
    try {
      interruptHandler = handler;
      return true;
    } finally {
      threads.leave();
    }
  }

  void interrupt() {
    if (interruptHandler != null) {
      interruptHandler.run();
    }
  }

  @Override
  public void close() {
    threads.enter();
    try {
      host.devices.remove(this);
    } finally {
      threads.leave();
    }
  }

  @Override
  public @Nullable Observer observer() {
    return host.hardware.engine.instruments().observer(host.rank);
  }

  @Override
  public @Nullable Policy policy() {
    return host.hardware.engine.instruments().policy(host.rank);
  }

  /** Charges the caller processor time, and returns its time afterwards. */
  long spend(long picos) {
    return threads.spend(cpu, picos);
  }

  RegistrationCache registrations() {
    if (registrations == null) {
      registrations = new RegistrationCache(host.hardware.machine, host.node);
    }
    return registrations;
  }

  /** The processor time that a frame takes for starting a rendezvous, if it does. */
  long takeRendezvousPicos(SimLink link) {
    if (rendezvousMessage == null) {
      return 0;
    }
    MemorySegment message = rendezvousMessage.segment();
    rendezvousMessage = null;
    return link.isWithinNode()
        ? 0
        : host.hardware.costs.rendezvousPicos
            + registrations().register(message, 0, message.byteSize());
  }

  @Nullable ExposedMemory exposed(long key) {
    return exposed.get(key);
  }

  /** A poll would now find work. */
  void signal() {
    threads.wakePollers(host.process);
    if (expectsSleep) {
      threads.ring(bell);
    }
  }

  void shutDown(String reason) {
    List.copyOf(nics).forEach(nic -> nic.shutDown(reason));
    exposed.clear();
    host.devices.remove(this);
  }

  void die() {
    nics.forEach(SimNic::die);
    exposed.clear();
  }

  void noteSent(Mailbox sender) {
    lastSender = sender;
  }

  long prefetch() {
    return Touch.of(bell) + Touch.of(scheduler);
  }

  private void expectSleep(boolean expected) {
    preparedInTurn = threads.hasTurn();
    if (preparedInTurn) {
      expectsSleep = expected;
      return;
    }
    threads.enter();
    try {
      expectsSleep = expected;
    } finally {
      threads.leave();
    }
  }
}
