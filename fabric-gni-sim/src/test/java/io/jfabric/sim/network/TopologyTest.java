package io.jfabric.sim.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.sim.Machine;
import io.jfabric.sim.machine.MachineSpec;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyTest {
  private static MachineSpec machine(String name, int nodes) {
    return ((MachineSpec) Machine.named(name)).fittedTo(nodes);
  }

  private static void assertLeads(Topology topology, Route route, int from, int to, int maxHops) {
    int router = from;
    for (int hop = 0; hop < route.hops(); hop++) {
      Channel link = route.link(hop);
      assertThat(link.fromRouter).isEqualTo(router);
      assertThat(topology.reverse(link).toRouter).isEqualTo(router);
      assertThat(topology.reverse(topology.reverse(link))).isSameAs(link);
      router = link.toRouter;
    }
    assertThat(router).isEqualTo(to);
    assertThat(route.hops()).isLessThanOrEqualTo(maxHops);
  }

  @ParameterizedTest
  @CsvSource({"edison,2", "cori,2", "aries,2", "aries,92544", "aries,100000"})
  void dragonflyRoutesAreConnectedAndShort(String name, int nodes) {
    MachineSpec machine = machine(name, nodes);
    Dragonfly dragonfly = new Dragonfly(machine);
    Random random = new Random(1);
    for (int i = 0; i < 1000; i++) {
      int from = random.nextInt(i % 2 == 0 ? 96 : machine.maxNodes() / 4);
      int to = random.nextInt(i % 2 == 0 ? 96 : machine.maxNodes() / 4);
      Route minimal = new Route();
      dragonfly.addMinimal(from, to, random.nextLong(), minimal);
      assertLeads(dragonfly, minimal, from, to, i % 2 == 0 ? 2 : 5);
      Route detour = new Route();
      dragonfly.addDetour(from, to, random.nextLong(), detour);
      assertLeads(dragonfly, detour, from, to, i % 2 == 0 ? 4 : 10);
    }
  }

  @Test
  void torusRoutesGoInDimensionOrder() {
    Torus torus = new Torus(machine("hopper", 2));
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      int from = random.nextInt(17 * 8 * 24);
      int to = random.nextInt(17 * 8 * 24);
      Route route = new Route();
      torus.addMinimal(from, to, 0, route);
      assertLeads(torus, route, from, to, 24);
      assertThat(
              IntStream.range(0, route.hops())
                  .mapToObj(hop -> torus.nameOf(route.link(hop)).charAt(0)))
          .isSorted();
    }
  }

  @ParameterizedTest
  @CsvSource({"hopper,24", "titan,32", "edison,5", "cori,5"})
  void theFarthestPairIsTheDiameterApart(String name, int hops) {
    Network network = new Network(machine(name, 2), new Random(1));
    assertThat(network.hops(0, network.farthestNode())).isEqualTo(hops);
  }
}
