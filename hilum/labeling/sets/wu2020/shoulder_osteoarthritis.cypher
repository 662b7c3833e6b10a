// Shoulder osteoarthritis
// definition: Wear of the glenohumeral or the acromioclavicular joint.
// denied_by: degenerative_changes
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'shoulder_osteoarthritis'})
RETURN f.id AS finding
