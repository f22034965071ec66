package io.jfabric.core.match;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.config.Config;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.flow.CreditLedger;
import io.jfabric.core.flow.RendezvousLedger;
import io.jfabric.core.observe.Inspector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What all links of one endpoint share as receivers: its queue, its reports and its ledgers. */
public final class ReceiveContext {
  final Owner owner;
  final ReceiveQueue queue;
  final ReceiveReports reports;
  final RendezvousReceives rendezvous;
  final CreditLedger eagerCredit;
  final RendezvousLedger rendezvousCredit;

  /** The links that unexpected messages have come over, which may have ended since. */
  final Chain<MessageSource> sourcesWithMessages = new Chain<>();

  /** Whether a gap in a peer's messages is logged, for want of an event queue. */
  final boolean logsGaps;

  int unexpectedCount;

  private @Nullable Envelope arriving;

  public ReceiveContext(
      Owner owner,
      ReceiveQueue queue,
      ReceiveReports reports,
      RendezvousReceives rendezvous,
      Config config,
      boolean logsGaps) {
    this.owner = owner;
    this.queue = queue;
    this.reports = reports;
    this.rendezvous = rendezvous;
    this.logsGaps = logsGaps;
    eagerCredit = new CreditLedger(config.unexpectedBytes);
    rendezvousCredit = new RendezvousLedger(config.unmatchedRendezvous);
  }

  /** The envelope to fill for an arriving message. One serves, as they arrive one at a time. */
  Envelope envelopeFrom(MessageSource source) {
    if (arriving == null) {
      arriving = new Envelope(source);
    } else if (arriving.source != source) { // A store costs a collector barrier.
      arriving.source = source;
    }
    return arriving;
  }

  public int unexpectedCount() {
    return unexpectedCount;
  }

  public long unexpectedBytes() {
    return eagerCredit.storedBytes();
  }

  public boolean isEagerCreditExhausted() {
    return eagerCredit.isExhausted();
  }

  public boolean isRendezvousCreditExhausted() {
    return rendezvousCredit.isExhausted();
  }

  /** A line for each of the first few unexpected messages. */
  public List<String> describeUnexpected(int most) {
    return sourcesWithMessages.toList().stream()
        .flatMap(source -> source.unexpected().stream())
        .limit(most)
        .map(message -> (message.isClaimed() ? "claimed " : "unexpected ") + message)
        .toList();
  }

  public void showUnexpected(Inspector inspector) {
    for (MessageSource source : sourcesWithMessages.toList()) {
      source.unexpected().forEach(message -> inspector.unexpected(message, message.rendezvous));
    }
  }

  /** Drops the unexpected messages of a closing endpoint. */
  public void dropUnexpected() {
    for (MessageSource source : sourcesWithMessages.toList()) {
      source.dropUnexpected();
    }
  }
}
