package io.jfabric.sim.nic;

import io.jfabric.sim.observe.TransferKind;

/** A request for a channel, or the response. Within a node the same takes place in memory. */
final class Datagram extends Transfer {
  private static final int BYTES = 128;

  private final boolean isRequest;

  private Datagram(boolean isRequest) {
    this.isRequest = isRequest;
  }

  static void request(SimLink from, long nowPicos) {
    new Datagram(true).send(from, nowPicos);
  }

  static void response(SimLink from, long nowPicos) {
    new Datagram(false).send(from, nowPicos);
  }

  private void send(SimLink from, long nowPicos) {
    setLink(from);
    startPicos = nowPicos;
    Hardware hardware = from.host.hardware;
    if (from.isWithinNode()) {
      hardware.wire.start(this, nowPicos);
    } else {
      from.host.node.datagrams++;
      hardware.wire.start(this, nowPicos + hardware.costs.datagramPicos);
    }
  }

  @Override
  TransferKind kind() {
    return TransferKind.DATAGRAM;
  }

  @Override
  long bytes() {
    return BYTES;
  }

  @Override
  void launch(Wire wire) {
    Host from = link().host;
    Host to = link().farHost;
    if (wire.admits(this, from, to, true) && wire.carry(this, from, to, BYTES, null, 0)) {
      next(Step.ARRIVE, wire.arrivalPicos());
    }
  }

  @Override
  void arrive() {
    SimLink far = link().far();
    report(link().host, far.host);
    if (isRequest) {
      far.onRequest();
    } else {
      far.becomeReady();
    }
  }
}
