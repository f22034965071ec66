package io.jfabric.sim.nic;

import io.jfabric.core.spi.LinkHandler;
import io.jfabric.sim.engine.Engine;
import io.jfabric.sim.engine.Event;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One end's short messages (SMSG). Each takes a credit, which comes back once the receiver has
 * polled it. They cross the network in any order and are put back in sequence here.
 */
final class Mailbox {
  private final SimLink link;
  private final Hardware hardware;
  private final Costs costs;

  private long sent;
  private int credits;
  private boolean outOfCredits;

  /**
   * How many of the frames sent the peer's NIC is known to have, and how many the core knows of.
   */
  private long acknowledged;

  private long reported;
  private final Report report = new Report();

  private long arrived;

  /** The count of arrivals at which the peer wants this end interrupted, or 0. */
  private long interruptAt;

  private @Nullable Map<Long, Frame> early;
  private int creditsOwed;
  private long returnPicos;

  Mailbox(SimLink link) {
    this.link = link;
    this.hardware = link.host.hardware;
    this.costs = hardware.costs;
    this.credits = costs.credits;
  }

  boolean send(long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {
    if (credits == 0) {
      link.host.node.creditStalls += outOfCredits ? 0 : 1;
      outOfCredits = true;
      return false;
    }
    Frame frame = hardware.frames.take(bytes);
    frame.fill(header, headerWords, payload, offset, bytes);
    credits--;
    frame.credits = creditsOwed;
    creditsOwed = 0;
    SimDevice device = link.nic.device;
    link.wantsAcknowledgements = true;
    device.noteSent(this);
    long rendezvousPicos = device.takeRendezvousPicos(link);
    if (link.isWithinNode()) {
      launch(frame, device.spend(costs.memoryCpuPicos + costs.copyPicos(bytes)));
    } else {
      link.host.node.messages++;
      launch(frame, device.spend(costs.sendPicos + rendezvousPicos));
      device.spend(costs.fmaStorePicos(bytes, costs.sendPicos));
    }
    return true;
  }

  /** Sends the last frame, which needs no credit. */
  void sendFarewell(String reason) {
    Frame frame = hardware.frames.take(0);
    frame.makeFarewell(reason);
    launch(frame, link.nic.device.spend(0));
  }

  /** Interrupts the far end once it has every frame sent so far. */
  void interruptPeer() {
    Mailbox far = link.far().mailbox;
    far.interruptAt = sent;
    hardware.engine.schedule(
        Event.of(link.host.rank, far::interruptIfDue),
        link.nic.device.spend(0) + costs.datagramPicos);
  }

  private void interruptIfDue() {
    if (interruptAt != 0 && arrived >= interruptAt && link.isOpen()) {
      interruptAt = 0;
      link.nic.device.interrupt();
    }
  }

  /** A frame has reached this end's memory. */
  void onArrival(Frame frame) {
    if (!link.isOpen()) {
      hardware.frames.give(frame);
    } else if (frame.sequence != arrived) {
      if (early == null) {
        early = new HashMap<>();
      }
      early.put(frame.sequence, frame);
    } else {
      long before = arrived;
      for (Frame next = frame; next != null; next = early == null ? null : early.remove(arrived)) {
        admit(next);
      }
      if (arrived > before) {
        if (link.far().wantsAcknowledgements) {
          link.far().mailbox.acknowledge(arrived, returnPicos);
        }
        interruptIfDue();
      }
    }
  }

  /** Hands a frame to the core, within a poll, and frees its slot. */
  void deliver(Frame frame) {
    LinkHandler handler = link.handler();
    if (handler != null) {
      long fixedPicos =
          link.isWithinNode()
              ? costs.memoryCpuPicos
              : costs.receivePicos + (frame.fitsOnePacket() ? 0 : costs.missPicos);
      long nowPicos = link.nic.device.spend(fixedPicos + costs.copyPicos(frame.payloadBytes()));
      if (++creditsOwed > costs.credits / 4) {
        returnCredits(nowPicos);
      }
      frame.handTo(handler, hardware.tray);
    }
    hardware.frames.give(frame);
  }

  /**
   * Between the core's calls: if no operation waits for the frames sent so far, none ever will, and
   * their arrivals need not visit this end.
   */
  void waiveAcknowledgements() {
    LinkHandler handler = link.handler();
    if (handler != null && !handler.awaitsTransmitted()) {
      link.wantsAcknowledgements = false;
      reported = sent;
    }
  }

  /** Before the core hears that the link is down: what did arrive has been transmitted. */
  void reportAllArrived() {
    if (sent > 0) {
      acknowledged = link.far().mailbox.arrived;
      report.deliver();
    }
  }

  long prefetch() {
    return credits + returnPicos;
  }

  private void launch(Frame frame, long picos) {
    frame.address(link, sent++);
    link.start(frame, picos);
  }

  private void admit(Frame frame) {
    String farewell = frame.farewell;
    if (farewell == null) {
      arrived++;
      returnPicos = frame.returnPicos;
      addCredits(frame.credits);
      link.nic.post(frame);
    } else {
      if (early != null) {
        early.clear();
      }
      link.onFarewell(farewell);
      hardware.frames.give(frame);
    }
  }

  /**
   * The peer's NIC answers a frame. If no operation waits for that, its flight is not worth an
   * event, nor its arrival a switch of threads.
   */
  private void acknowledge(long count, long flightPicos) {
    LinkHandler handler = link.handler();
    if (handler == null) {
      return;
    }
    if (hardware.threads.takeTurns() && !handler.awaitsTransmitted()) {
      onAcknowledged(count);
    } else {
      Engine engine = hardware.engine;
      engine.schedule(acknowledgement(count), engine.nowPicos() + flightPicos);
    }
  }

  /** Usually only one is on its way, and the report can stand for it. */
  private Event acknowledgement(long count) {
    if (report.isPending()) {
      return hardware.frames.acknowledgement(this, count);
    }
    report.countOnTheWay = count;
    return report;
  }

  void onAcknowledged(long count) {
    LinkHandler handler = link.handler();
    if (handler != null && count > acknowledged) {
      acknowledged = count;
      if (!report.posted) {
        report.posted = true;
        link.nic.postQuietly(report);
      }
      if (!hardware.threads.takeTurns() || handler.awaitsTransmitted()) {
        link.nic.device.signal();
      }
    }
  }

  private void returnCredits(long nowPicos) {
    int count = creditsOwed;
    creditsOwed = 0;
    Mailbox sender = link.far().mailbox;
    hardware.engine.schedule(
        Event.of(count, () -> sender.addCredits(count)), nowPicos + costs.hostPicos + returnPicos);
  }

  private void addCredits(int count) {
    credits += count;
    if (outOfCredits && count > 0) {
      outOfCredits = false;
      link.nic.post(Notice.telling(() -> {})); // The core tries again after each poll.
    }
  }

  /**
   * As a notice, tells the core of every acknowledgement since the last poll. As an event, is one.
   */
  private final class Report extends Notice {
    boolean posted;
    long countOnTheWay;

    @Override
    void deliver() {
      posted = false;
      LinkHandler handler = link.handler();
      if (handler != null && acknowledged > reported) {
        if (!link.isWithinNode() && handler.awaitsTransmitted()) {
          link.nic.device.spend((acknowledged - reported) * costs.completionPicos);
        }
        reported = acknowledged;
        handler.onTransmitted(reported);
      }
    }

    @Override
    protected void fire() {
      onAcknowledged(countOnTheWay);
    }

    @Override
    protected long fingerprint() {
      return countOnTheWay;
    }
  }
}
