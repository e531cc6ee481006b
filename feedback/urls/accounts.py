from django.contrib.auth.views import LogoutView
from django.urls import path

from feedback.views import accounts, joining, signing_in

urlpatterns = [
    path("welcome/<str:token>/", signing_in.create_first_administrator, name="first_administrator"),
    path("sign-in/", signing_in.SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("account/", signing_in.own_account, name="own_account"),
    path("join/", joining.enter_code, name="join"),
    path("join/<str:code>/", joining.join_class, name="join_class"),
    path("slip/<str:code>/", joining.use_slip, name="use_slip"),
    path("accounts/", accounts.account_list, name="accounts"),
    path("accounts/invite/", accounts.invite_teacher, name="invite_teacher"),
    path("accounts/adopt-class/", accounts.adopt_class, name="adopt_class"),
    path("accounts/<uuid:account_id>/", accounts.account, name="account"),
    path("accounts/<uuid:account_id>/reset/", accounts.reset_account, name="reset_account"),
]
