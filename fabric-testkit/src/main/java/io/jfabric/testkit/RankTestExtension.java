package io.jfabric.testkit;

import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Makes a test of each provider that a {@link RankTest} names. */
final class RankTestExtension implements TestTemplateInvocationContextProvider {
  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return AnnotationSupport.isAnnotated(context.getTestMethod(), RankTest.class);
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    RankTest test =
        AnnotationSupport.findAnnotation(context.getTestMethod(), RankTest.class).orElseThrow();
    if (test.providers().length == 0) {
      throw new ExtensionConfigurationException(
          "@RankTest names no provider: give gni-sim, local, shm, tcp or auto");
    }
    return Stream.of(test.providers())
        .map(provider -> new ProviderRun(test, provider.toLowerCase(Locale.ROOT)));
  }
}
