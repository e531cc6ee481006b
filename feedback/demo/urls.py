from django.urls import path

from feedback import urls
from feedback.demo import views

urlpatterns = [path("demo/", views.entrance, name="demo"), *urls.urlpatterns]
