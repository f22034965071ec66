package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Endpoint;
import io.jfabric.EndpointType;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import java.util.List;

/** Any frames from one peer, at a connectionless endpoint that also serves a good one. */
final class FramesTarget {
  private static final Address BAD = Address.parse("puppet://bad");
  private static final Address GOOD = Address.parse("puppet://good");
  private static final int MOST_STEPS = 40;

  private FramesTarget() {}

  static void run(byte[] input) {
    Choices choices = new Choices(input);
    boolean datagrams = choices.below(8) == 7;
    Application application =
        new Application(datagrams ? EndpointType.DATAGRAM : EndpointType.RELIABLE, choices);
    AddressVector vector = application.domain.openAddressVector();
    Endpoint endpoint = application.endpoint().addressVector(vector).open();
    Peer bad = vector.insert(BAD);
    Peer good = vector.insert(GOOD);
    Puppets.PuppetNic nic = application.puppets.nics.getFirst();

    // The good peer's operations have the first ids, which the bad one may well name.
    Application.Posted receive = new Application.Posted();
    application.post(
        endpoint,
        Operation.create().receive(good).tag(2).buffer(application.land(receive, 8)),
        receive);
    Application.Posted read = new Application.Posted();
    if (!datagrams) {
      application.post(
          endpoint, Operation.create().read(good, 4, 0).buffer(application.land(read, 8)), read);
    }
    List<Application.Posted> spared = List.copyOf(application.pending);
    application.spared = spared;
    Puppet goodPeer = nic.peer(GOOD);
    nic.peer(BAD).heard.addAll(goodPeer.heard);

    for (int step = 0; step < MOST_STEPS && choices.remain(); step++) {
      application.step(choices, endpoint, bad, nic.peer(BAD));
    }
    nic.peer(BAD).leave();
    application.settle();
    assertThat(endpoint.statistics().pendingTransmits()).isEqualTo(spared.size() - 1);
    application.cancelReceives(endpoint);

    assertThat(goodPeer.closed).isFalse();
    if (!datagrams) {
      long inflowId = goodPeer.heard.getFirst()[5];
      goodPeer.say(new Header().start(FrameKind.DATA, 0).word(inflowId), 8);
    }
    goodPeer.say(
        new Header()
            .start(FrameKind.EAGER, Header.TAGGED | (datagrams ? Header.DATAGRAM : 0))
            .word(2),
        8);
    application.settle();
    assertThat(spared).allMatch(posted -> Boolean.FALSE.equals(posted.failed));

    endpoint.close();
    vector.close();
    application.close();
  }
}
