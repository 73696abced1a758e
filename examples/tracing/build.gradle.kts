plugins {
    id("pawl.java")
    application
}

description = "A listener that makes OpenTelemetry spans"

dependencies {
    implementation(project(":pawl-core"))
    // Only for its helper that cleans up.
    implementation(project(":demo"))
    implementation(platform(libs.opentelemetry.bom))
    implementation(libs.opentelemetry.sdk)
    implementation(libs.opentelemetry.logging)
}

// The demo's helpers need it.
tasks.withType<JavaCompile>().configureEach {
    options.release = 17
}

application {
    mainClass = "dev.pawl.tracing.TracingExample"
    applicationDefaultJvmArgs = listOf("-Djava.util.logging.SimpleFormatter.format=%5\$s%n")
}
