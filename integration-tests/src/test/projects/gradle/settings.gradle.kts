rootProject.name = "shop"
include("money", "invoice")
