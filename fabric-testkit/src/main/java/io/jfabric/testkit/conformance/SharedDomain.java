package io.jfabric.testkit.conformance;

import io.jfabric.Domain;

/**
 * A domain that closes when its last user leaves. In libfabric event queues and listeners belong to
 * the fabric, and an endpoint made for a request has a domain of its own. Here all of them are in
 * one domain, so each event queue and each name {@code E.domain} counts as a user.
 */
final class SharedDomain {
  private final Domain domain;
  private int users;
  private boolean open = true;

  SharedDomain(Domain domain) {
    this.domain = domain;
  }

  Domain get() {
    return domain;
  }

  void join() {
    users++;
  }

  void leave() {
    if (users == 1) {
      close();
    }
    users--;
  }

  void close() {
    domain.close();
    open = false;
  }

  int progress() {
    return open ? domain.progress() : 0;
  }
}
