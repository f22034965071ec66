package io.jfabric.core;

import io.jfabric.core.completion.CoreEventQueue;
import io.jfabric.core.completion.PostedOperation;
import io.jfabric.core.observe.Inspector;
import io.jfabric.core.peer.Transmit;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.region.CoreRegion;

/** Shows a domain to an {@link Inspector}. It only reads. */
final class Inspections {
  private Inspections() {}

  static boolean show(DomainParts domain, Inspector inspector) {
    return domain.lock.tryFromOutside(
        () -> {
          domain.waits.showTo(inspector);
          if (domain.engine.hasOwnWork()) {
            inspector.hasOwnWork();
          }
          if (!domain.objects.ofType(CoreRegion.class).isEmpty()
              || !domain.objects.ofType(CoreEventQueue.class).isEmpty()) {
            inspector.isOpenToOthers();
          }
          for (CoreEndpoint endpoint : domain.objects.ofType(CoreEndpoint.class)) {
            inspector.endpoint(endpoint.address());
            show(endpoint.parts, inspector);
            PendingReport.limits(endpoint.parts, domain.config).forEach(inspector::limitReached);
          }
        });
  }

  private static void show(EndpointParts parts, Inspector inspector) {
    for (VirtualChannel channel : parts.peers.channels()) {
      if (channel.failure() == null) {
        inspector.link(
            channel.remote().address(),
            channel.messagesSent(),
            channel.messagesArrived(),
            channel.traffic(),
            channel.link().isReady() && channel.isClear());
      }
    }
    for (PostedOperation receive : parts.receives.pending()) {
      inspector.pending(receive, receive.isCancellable());
    }
    for (Transmit transmit : parts.transmitter.select(_ -> true)) {
      inspector.pending(transmit, transmit.stage() == Transmit.Stage.UNMATCHED);
    }
    parts.receiveContext.showUnexpected(inspector);
  }
}
