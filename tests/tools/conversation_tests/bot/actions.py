"""The custom actions that `rasa run actions` serves in the tests."""

from rasa_sdk import Action, FormValidationAction
from rasa_sdk.events import SlotSet
from rasa_sdk.interfaces import ActionExecutionRejection


class CheckBalance(Action):
    def name(self):
        return "action_check_balance"

    def run(self, dispatcher, tracker, domain):
        metadata = tracker.latest_message["metadata"]
        if metadata.get("is_locked"):
            raise ActionExecutionRejection(self.name())
        return [SlotSet("balance", metadata["savings"] + metadata["cash"])]


class Transfer(Action):
    def name(self):
        return "action_transfer"

    def run(self, dispatcher, tracker, domain):
        dispatcher.utter_message(f"Sent to {tracker.get_slot('recipient')}.")
        return [SlotSet("recipient", None)]


class ValidateTransferForm(FormValidationAction):
    def name(self):
        return "validate_transfer_form"

    def validate_recipient(self, value, dispatcher, tracker, domain):
        return {"recipient": value.title() if value.isalpha() else None}
