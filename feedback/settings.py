INSTALLED_APPS = ["feedback"]
