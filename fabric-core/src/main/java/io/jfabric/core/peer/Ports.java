package io.jfabric.core.peer;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.progress.DeviceSleep;
import io.jfabric.core.progress.ProgressEngine;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.spi.Nic;
import io.jfabric.log.Loggers;
import org.jspecify.annotations.Nullable;

/** Opens the ports of one domain, and checks the addresses that they are given or meet. */
public final class Ports {
  private final String providerName;
  private final Device device;
  private final ProgressEngine engine;
  private final DeviceSleep sleep;
  private final BlockPool blocks;

  public Ports(
      String providerName,
      Device device,
      ProgressEngine engine,
      DeviceSleep sleep,
      BlockPool blocks) {
    this.providerName = providerName;
    this.device = device;
    this.engine = engine;
    this.sleep = sleep;
    this.blocks = blocks;
  }

  /** As {@link Device#openNic}. Progress in the domain polls the port until it is released. */
  public Port open(Nic.Acceptor acceptor, boolean listens) {
    CheckingAcceptor checking = new CheckingAcceptor(acceptor);
    Port port = new Port(device.openNic(checking, listens), engine, sleep, blocks);
    checking.ownAddress = port.address();
    engine.add(port);
    return port;
  }

  /** Throws unless a NIC of this provider could have the address. */
  public void checkAddress(Address address) {
    if (!requireNonNull(address, "address").provider().equals(providerName)) {
      throw new IllegalArgumentException(
          "the address "
              + address
              + " belongs to provider "
              + address.provider()
              + ", but this fabric is "
              + providerName
              + "; open the same provider on both sides");
    }
    device.checkAddress(address);
  }

  void setAuthKey(Address peer, String authKey) {
    device.setAuthKey(peer, authKey);
  }

  /** Closes a link whose peer goes by an address that nobody else can have. */
  private final class CheckingAcceptor implements Nic.Acceptor {
    private final Nic.Acceptor acceptor;
    @Nullable Address ownAddress;

    CheckingAcceptor(Nic.Acceptor acceptor) {
      this.acceptor = acceptor;
    }

    @Override
    public LinkHandler accept(Link link) {
      String objection = objectionTo(link.peerAddress());
      if (objection == null) {
        return acceptor.accept(link);
      }
      Loggers.of(Port.class).warn("{} refuses a link: {}", ownAddress, objection);
      return Port.refuse(link);
    }

    private @Nullable String objectionTo(Address peer) {
      try {
        checkAddress(peer);
        return peer.equals(ownAddress) ? "the peer claims this endpoint's own address" : null;
      } catch (IllegalArgumentException malformed) {
        return String.valueOf(malformed.getMessage());
      }
    }
  }
}
