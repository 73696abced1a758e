rootProject.name = "shop"

include("job")
includeBuild("../pawl")

dependencyResolutionManagement {
    repositories {
        mavenCentral { content { excludeGroup("dev.pawl") } }
    }
}
