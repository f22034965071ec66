package io.jfabric.core;

import io.jfabric.EndpointStatistics;
import io.jfabric.core.match.ReceiveReports;
import io.jfabric.core.transmit.TransmitReports;

/** The one {@link EndpointStatistics}. */
record StatisticsSnapshot(
    long messagesSent,
    long bytesSent,
    long messagesReceived,
    long bytesReceived,
    long remoteAccesses,
    long errors,
    int pendingTransmits,
    int pendingReceives,
    int unexpectedMessages,
    long unexpectedBytes,
    int peers)
    implements EndpointStatistics {

  static StatisticsSnapshot of(EndpointParts parts) {
    TransmitReports out = parts.transmitReports;
    ReceiveReports in = parts.receiveReports;
    return new StatisticsSnapshot(
        out.messages(),
        out.messageBytes(),
        in.messages(),
        in.messageBytes(),
        out.accesses(),
        out.errors() + in.errors(),
        parts.transmitter.pendingCount(),
        parts.receives.postedCount(),
        parts.receiveContext.unexpectedCount(),
        parts.receiveContext.unexpectedBytes(),
        parts.peers.size());
  }
}
