package io.jfabric.testkit;

import io.jfabric.Job;
import io.jfabric.sim.Simulation;
import io.jfabric.testkit.watch.Words;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;

/** One test on one provider. It skips JUnit's own calls of the methods, which the ranks make. */
final class ProviderRun
    implements TestTemplateInvocationContext, InvocationInterceptor, ParameterResolver {
  private static final String SIMULATOR = "gni-sim";

  private final RankTest test;
  private final String provider;
  private final Map<String, List<@Nullable Object>> arguments = new HashMap<>();

  ProviderRun(RankTest test, String provider) {
    this.test = test;
    this.provider = provider;
  }

  @Override
  public String getDisplayName(int invocationIndex) {
    return Words.count(test.ranks(), "rank") + " on " + provider;
  }

  @Override
  public List<Extension> getAdditionalExtensions() {
    return List.of(this);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == Job.class || type == Simulation.class;
  }

  /** Each rank puts in its own. */
  @Override
  public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return null;
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context) {
    skip(invocation, call);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context) {
    invocation.skip();
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    skip(invocation, call);
    TestPlan plan = TestPlan.of(context, arguments);
    if (provider.equals(SIMULATOR)) {
      new SimulatedRanks(test, plan, context).run();
    } else {
      RankProcesses.run(test, provider, plan, context.getRequiredTestClass());
    }
  }

  private void skip(Invocation<Void> invocation, ReflectiveInvocationContext<Method> call) {
    invocation.skip();
    arguments.put(call.getExecutable().toString(), new ArrayList<>(call.getArguments()));
  }
}
