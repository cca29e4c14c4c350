var UserError = class extends Error {
	name = "UserError";
	place;
	constructor(message, place) {
		super(message);
		this.place = place;
	}
};
function messageOf(error) {
	return error instanceof Error ? error.message : String(error);
}
var OutcomeError = class extends Error {
	name = "OutcomeError";
	status;
	constructor(status, message) {
		super(message);
		this.status = status;
	}
};
var ConflictError = class extends UserError {
	name = "ConflictError";
};
export { messageOf as i, OutcomeError as n, UserError as r, ConflictError as t };
