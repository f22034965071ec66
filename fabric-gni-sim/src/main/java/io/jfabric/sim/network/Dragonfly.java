package io.jfabric.sim.network;

import static io.jfabric.sim.machine.MachineSpec.ROUTERS_PER_CHASSIS;

import io.jfabric.sim.engine.Engine;
import io.jfabric.sim.machine.MachineSpec;
import io.jfabric.sim.machine.Parameter;

/**
 * Aries's dragonfly. Routers are numbered by slot first, then chassis, then group. A router's ports
 * are one green for each slot, one black for each chassis, and five blue. Links that run side by
 * side are one port here: the three black ones to a chassis, and the two blue ones that a router
 * gives to a cable.
 */
final class Dragonfly extends Topology {
  private static final int BLACK_LINKS = 15;
  private static final int MAX_PARALLEL_BLACK = 3;
  private static final int BLUE_PORTS = 5;
  private static final int LINKS_PER_BLUE_PORT = 2;
  private static final int FIRST_BLACK = ROUTERS_PER_CHASSIS;

  private final MachineSpec machine;
  private final int groups;
  private final int chassis;
  private final int routersPerGroup;
  private final int firstBlue;
  private final int portsPerPair;
  private final boolean adaptive;

  Dragonfly(MachineSpec machine) {
    this(machine, machine.whole(Parameter.GROUPS), machine.whole(Parameter.GROUP_CHASSIS));
  }

  private Dragonfly(MachineSpec machine, int groups, int chassis) {
    super(
        groups * chassis * ROUTERS_PER_CHASSIS,
        FIRST_BLACK + chassis + BLUE_PORTS,
        MachineSpec.NODES_PER_ARIES);
    this.machine = machine;
    this.groups = groups;
    this.chassis = chassis;
    routersPerGroup = chassis * ROUTERS_PER_CHASSIS;
    firstBlue = FIRST_BLACK + chassis;
    portsPerPair = 2 * machine.whole(Parameter.GROUP_CABLES);
    adaptive = machine.whole(Parameter.ROUTING_ADAPTIVE) == 1;
  }

  @Override
  void addMinimal(int from, int to, long choice, Route route) {
    int fromGroup = from / routersPerGroup;
    int toGroup = to / routersPerGroup;
    if (fromGroup == toGroup) {
      addLocal(from, to, (choice & 1) == 0, route);
      return;
    }
    int socket = socket(fromGroup, toGroup, pick(choice >>> 2, portsPerPair));
    Channel blue = blueLink(fromGroup, socket);
    addLocal(from, blue.fromRouter, (choice & 1) == 0, route);
    route.add(blue);
    addLocal(blue.toRouter, to, (choice & 2) == 0, route);
  }

  /** Traffic within a group stays in it. */
  @Override
  void addDetour(int from, int to, long choice, Route route) {
    int group = from / routersPerGroup;
    int via =
        group == to / routersPerGroup
            ? group * routersPerGroup + pick(choice >>> 32, routersPerGroup)
            : pick(choice >>> 32, groups * routersPerGroup);
    addMinimal(from, via, choice, route);
    addMinimal(via, to, Engine.mix(choice), route);
  }

  @Override
  boolean isAdaptive() {
    return adaptive;
  }

  @Override
  String nameOf(Channel link) {
    int from = link.fromRouter;
    int to = link.toRouter;
    String local = from / ROUTERS_PER_CHASSIS == to / ROUTERS_PER_CHASSIS ? "green " : "black ";
    return (from / routersPerGroup == to / routersPerGroup ? local : "blue ")
        + place(from)
        + ">"
        + place(to);
  }

  @Override
  Channel connect(int router, int port) {
    long latencyPicos = machine.picos(Parameter.HOP_NS);
    int peer;
    double gigabytesPerSecond;
    if (port < FIRST_BLACK) {
      peer = router - slot(router) + port;
      gigabytesPerSecond = machine.get(Parameter.LINK_GREEN_GBPS);
    } else if (port < firstBlue) {
      peer = router + (port - FIRST_BLACK - chassisOf(router)) * ROUTERS_PER_CHASSIS;
      int parallel = Math.min(MAX_PARALLEL_BLACK, BLACK_LINKS / (chassis - 1));
      gigabytesPerSecond = parallel * machine.get(Parameter.LINK_BLACK_GBPS);
    } else {
      int group = router / routersPerGroup;
      int socket = socketAt(router, port);
      peer = routerOf(farGroup(group, socket), farSocket(group, socket));
      gigabytesPerSecond = LINKS_PER_BLUE_PORT * machine.get(Parameter.LINK_BLUE_GBPS);
      latencyPicos += machine.picos(Parameter.OPTICAL_NS);
    }
    long bufferBytes = (long) machine.get(Parameter.ROUTER_BUFFER_BYTES);
    return new Channel(router, peer, gigabytesPerSecond, bufferBytes, latencyPicos);
  }

  @Override
  Channel reverse(int router, int port) {
    if (port < firstBlue) {
      int back = port < FIRST_BLACK ? slot(router) : FIRST_BLACK + chassisOf(router);
      return link(link(router, port).toRouter, back);
    }
    int group = router / routersPerGroup;
    int socket = socketAt(router, port);
    return blueLink(farGroup(group, socket), farSocket(group, socket));
  }

  private void addLocal(int from, int to, boolean greenFirst, Route route) {
    int router = from;
    for (int leg = 0; leg < 2; leg++) {
      boolean green = greenFirst == (leg == 0);
      if (green ? slot(router) != slot(to) : chassisOf(router) != chassisOf(to)) {
        Channel link = link(router, green ? slot(to) : FIRST_BLACK + chassisOf(to));
        route.add(link);
        router = link.toRouter;
      }
    }
  }

  /** Numbers a group's blue ports so that those to one other group follow each other. */
  private int socket(int group, int otherGroup, int index) {
    return (Math.floorMod(otherGroup - group, groups) - 1) * portsPerPair + index;
  }

  private int farGroup(int group, int socket) {
    return (group + 1 + socket / portsPerPair) % groups;
  }

  private int farSocket(int group, int socket) {
    return socket(farGroup(group, socket), group, socket % portsPerPair);
  }

  private Channel blueLink(int group, int socket) {
    return link(routerOf(group, socket), firstBlue + socket / routersPerGroup);
  }

  /** Deals sockets out to the chassis in turn, so that no green link leads to many of a pair's. */
  private int routerOf(int group, int socket) {
    int place = socket % routersPerGroup;
    return group * routersPerGroup + place % chassis * ROUTERS_PER_CHASSIS + place / chassis;
  }

  private int socketAt(int router, int port) {
    return (port - firstBlue) * routersPerGroup + slot(router) * chassis + chassisOf(router);
  }

  private static int slot(int router) {
    return router % ROUTERS_PER_CHASSIS;
  }

  private int chassisOf(int router) {
    return router / ROUTERS_PER_CHASSIS % chassis;
  }

  private static int pick(long bits, int bound) {
    return (int) ((bits & Integer.MAX_VALUE) % bound);
  }

  private String place(int router) {
    return "(" + router / routersPerGroup + "," + chassisOf(router) + "," + slot(router) + ")";
  }
}
