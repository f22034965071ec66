package io.jfabric.transports;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Address;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.spi.Nic;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A device with one NIC, driven as the core would. */
public final class Station implements AutoCloseable {
  public final Device device;
  public final Nic nic;
  public final List<Contact> accepted = new ArrayList<>();
  private final List<Contact> contacts = new ArrayList<>();
  private boolean closed;

  public Station(Device device, boolean listens) {
    this.device = device;
    try {
      nic = device.openNic(this::accept, listens);
    } catch (RuntimeException e) {
      device.close();
      throw e;
    }
  }

  private LinkHandler accept(Link link) {
    Contact contact = new Contact();
    contact.link = link;
    if (!link.isReady() || liveContact(link.peerAddress()).isPresent()) {
      contact.faults.add("accepted while not ready, or beside another link");
    }
    accepted.add(contact);
    contacts.add(contact);
    return contact;
  }

  public Address address() {
    return nic.address();
  }

  public Contact connect(Address peer) {
    device.checkAddress(peer);
    Contact contact = new Contact();
    contact.link = nic.connect(peer, contact);
    contacts.add(contact);
    return contact;
  }

  /** The link to a peer, connected only if there is none. */
  public Contact reach(Address peer) {
    return liveContact(peer).orElseGet(() -> connect(peer));
  }

  public void disconnect(Contact contact) {
    contact.link.close();
    contacts.remove(contact);
  }

  private Optional<Contact> liveContact(Address peer) {
    return contacts.stream()
        .filter(contact -> !contact.isDown() && contact.link.peerAddress().equals(peer))
        .findFirst();
  }

  public int poll() {
    return closed ? 0 : nic.poll();
  }

  /** One round of a blocking wait. */
  public void pollOrSleep(long timeoutNanos) {
    if (poll() == 0) {
      device.prepareSleep();
      if (poll() == 0) {
        device.sleep(timeoutNanos);
      }
      device.finishSleep();
    }
  }

  /** Waits with no time-out of its own, so that a lost wake-up hangs the test. */
  public void sleepUntil(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      assertThat(Thread.currentThread().isInterrupted()).isFalse();
      pollOrSleep(Long.MAX_VALUE);
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      nic.close();
      device.close();
    }
  }
}
